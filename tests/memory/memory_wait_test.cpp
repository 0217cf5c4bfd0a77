#include "tracking/memory_wait.hpp"

#include <atomic>

#include "support/spaces.hpp"
#include "support/threads.hpp"
#include "tracking/eviction.hpp"

namespace memory_wait_test {

using wherry::detail::ScopedBuffer;

constexpr Index unit = 1 << 16;

inline ScopedBuffer take(Index units) {
  const wherry::detail::Queue queue =
      wherry::detail::backend(wherry::detail::Side::emulated).default_queue();
  return wherry::detail::waiting_for_memory(
      [&] { return wherry::detail::scoped_buffer_for("a buffer", units * unit, queue, "a call"); });
}

/// Each thread holds one unit, and then calls `take_more`. Returns how many were refused.
template <class TakeMore>
int refusals_among(int threads, const TakeMore& take_more) {
  std::atomic<int> holding{0};
  std::atomic<int> refused{0};
  on_threads(threads, [&](int id) {
    const ScopedBuffer first = take(1);
    for (++holding; holding < threads;) std::this_thread::yield();
    try {
      take_more(id);
    } catch (const wherry::OutOfMemory& error) {
      EXPECT_TRUE(holds(error.what(), {"\"a call\"", "which is not free", "largest holders"}));
      ++refused;
    }
  });
  return refused;
}

using MemoryWait = Clean;

TEST_F(MemoryWait, OfCallsThatWaitForEachOtherJustOneIsRefused) {
  for (const int threads : {2, 3, 4}) {
    wherry::set_device_memory_limit(threads * unit);
    EXPECT_EQ(refusals_among(threads, [](int /*id*/) { take(1); }), 1) << threads;
  }
}

TEST_F(MemoryWait, NoCallIsRefusedWhileAnotherCanStillEnd) {
  wherry::set_device_memory_limit(3 * unit);
  const auto take_more = [](int id) {
    if (id == 0) return std::this_thread::sleep_for(std::chrono::milliseconds(50));
    take(1);
  };
  EXPECT_EQ(refusals_among(3, take_more), 0);
}

TEST_F(MemoryWait, ALeaseThatWaitsForACallThatWaitsForItEndsToo) {
  wherry::set_device_memory_limit(2 * unit);
  const wherry::Array<char*> array("a call", unit);
  const auto take_more = [&](int id) {
    if (id == 0) return array.prefetch(Space::emulated);
    take(1);
  };
  EXPECT_EQ(refusals_among(2, take_more), 1);
}

}  // namespace memory_wait_test
