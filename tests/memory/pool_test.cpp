// What Wherry keeps and asks for near a limit.

#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "device/host_memory.hpp"
#include "support/kernels.hpp"

TEST_ON_EACH_DEVICE(AtTheLimit);

namespace {
Index kernels_started = 0;

/// A stream starts one for each piece.
template <class Call>
Index kernels_of(const Call& call) {
  kernels_started = 0;
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(
      [](const char* /*label*/, std::uint32_t /*device*/, std::uint64_t* /*id*/) {
        ++kernels_started;
      });
  call();
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(nullptr);
  return kernels_started;
}
}  // namespace

TEST_P(AtTheLimit, ACopyIntoAnArrayStreamsInLargePieces) {
  constexpr Index count = 1 << 20;
  const std::vector<int> values = counting(count);
  for (const Index spare : {0, 16, 4096, 100'000}) {
    wherry::set_device_memory_limit(4 * count + spare);
    const wherry::Array<int*> array("array", count);
    twice(space(), array);
    EXPECT_LE(kernels_of([&] { wherry::deep_copy(space(), array, values); }), 200) << spare;
    EXPECT_TRUE(memory_of(array.get()) == values);
  }
}

TEST_P(AtTheLimit, AFillStreamsAfterTheLimitIsLowered) {
  constexpr Index count = 1 << 20;
  const wherry::Array<int*> array("array", count);
  twice(space(), array);
  wherry::set_device_memory_limit(count);
  EXPECT_LE(kernels_of([&] { wherry::deep_copy(space(), array, 7); }), 400);
  EXPECT_TRUE(memory_of(array.get()) == std::vector<int>(count, 7));
}

TEST_P(AtTheLimit, AStreamThatWouldCrawlIsRefused) {
  constexpr Index count = 1 << 20;
  const wherry::Array<int*> array("array", counting(count));
  wherry::set_device_memory_limit(4 * count + 16);
  const auto shift = [&] {
    wherry::deep_copy(space(), wherry::subview(array, std::pair<Index, Index>{1, count}),
                      wherry::subview(array, std::pair<Index, Index>{0, count - 1}));
  };
  EXPECT_TRUE(throws<wherry::OutOfMemory>(shift, {"pieces of a stream"}));
  EXPECT_TRUE(memory_of(array.get()) == counting(count));
}

TEST(ControlGroups, LimitTheHostsMemory) {
  namespace fs = std::filesystem;
  const fs::path root = fs::path(testing::TempDir()) / ("groups" + std::to_string(getpid()));
  const auto put = [&](const fs::path& file, const char* text) {
    fs::create_directories((root / file).parent_path());
    std::ofstream(root / file) << text;
  };
  const auto limit = [&](const char* membership) {
    put("cgroup", membership);
    return wherry::detail::control_group_limit(root / "cgroup", root);
  };
  put("job/step/memory.max", "max\n");
  put("job/memory.max", "4000000000\n");
  put("memory/slurm/memory.limit_in_bytes", "2000000000\n");
  EXPECT_EQ(limit("0::/job/step\n"), 4'000'000'000);
  EXPECT_EQ(limit("5:cpu,cpuacct:/job\n4:memory:/slurm/job\n0::/\n"), 2'000'000'000);
  EXPECT_EQ(limit("0::/\n"), std::numeric_limits<Index>::max());
  fs::remove_all(root);
}
