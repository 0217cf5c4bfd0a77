// deep_copy from a vector into an Array that leaves next to nothing of the device's memory limit.
// The peer is the same copy with no limit.

#include <numeric>

#include "compare.hpp"

namespace perf {
namespace {

constexpr std::int64_t array_bytes = std::int64_t{256} << 20;

void copy_at_limit(benchmark::State& state, std::int64_t spare_bytes) {
  constexpr std::int64_t n = array_bytes / sizeof(double);
  const std::vector<double> before(n, -1.0);
  std::vector<double> values(n);
  std::iota(values.begin(), values.end(), 1.0);
  const wherry::Array<double*> array("array", n);

  const auto copy_under = [&](std::int64_t limit) {
    // Buffers left by the other side would hide the limit. The untimed copy fills the pools again.
    wherry::release_cached_memory();
    wherry::set_device_memory_limit(limit);
    wherry::deep_copy(device_space(), array, before);
    Kokkos::fence();
    const double seconds =
        seconds_until_done([&] { wherry::deep_copy(device_space(), array, values); });
    wherry::set_device_memory_limit(0);
    const auto found = array.host_read();
    check(state, std::equal(values.begin(), values.end(), found.data()));
    return seconds;
  };
  try {
    compare(
        state, [&] { return copy_under(0); },
        [&] { return copy_under(array_bytes + spare_bytes); });
  } catch (const wherry::OutOfMemory& error) {
    wherry::set_device_memory_limit(0);
    fail(state, error.what());
  }
}

const Suite suite([] {
  const std::string on = std::string("/") + wherry::space_name(device_space());
  add("copy_at_limit/exact" + on, 7, [](auto& state) { copy_at_limit(state, 0); });
  add("copy_at_limit/4KiB_spare" + on, 7, [](auto& state) { copy_at_limit(state, 4096); });
});

}  // namespace
}  // namespace perf
