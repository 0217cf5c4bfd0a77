// Built with `--default-stream per-thread`, so the default instance is another stream on each
// thread.

#include "cuda/slow.hpp"
#include "support/threads.hpp"

TEST(PerThreadDefaultStream, CarriesLargeData) { expect_large_data_to_arrive(Space::cuda); }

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
