// Built with `--default-stream per-thread`, so the default instance is another stream on each
// thread.

#include "cuda/slow.hpp"
#include "support/threads.hpp"

TEST(PerThreadDefaultStream, CarriesLargeData) {
  std::vector<int> v = counting(16 << 20);
  std::vector<int> expected = v;
  for (int& each : expected) each *= 8;
  for (int round = 0; round < 3; ++round) twice(Space::cuda, v);
  EXPECT_TRUE(v == expected);
}

TEST(PerThreadDefaultStream, IsOrderedWithThatOfOtherThreads) {
  const wherry::Array<int*> a("a", 1);
  on_threads(
      3,
      [&](int /*id*/) {
        wherry::parallel_for(Space::cuda, "slow", 1, SlowKernel{a, a});
      },
      1);
  EXPECT_EQ(a.get()(0), 3);
}
