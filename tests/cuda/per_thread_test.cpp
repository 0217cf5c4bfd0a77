// Built with `--default-stream per-thread`, so the default instance is another stream on each
// thread.

#include "cuda/slow.hpp"
#include "support/threads.hpp"

struct AddToOne {
  InOut<Kokkos::complex<double>*> sum;
  KOKKOS_FUNCTION void operator()(Index /*i*/) const {
    Kokkos::atomic_add(&sum(0), Kokkos::complex<double>(1, 2));
  }
};

// First, and in a file of its own, so that no kernel of Kokkos's has set up its locks.
TEST(FirstKernelOfAFile, MayUseAtomicsThatNeedLocks) {
  std::vector<Kokkos::complex<double>> sum(1);
  wherry::parallel_for(Space::cuda, "add", 1000, AddToOne{sum});
  EXPECT_EQ(sum[0].real(), 1000);
  EXPECT_EQ(sum[0].imag(), 2000);
}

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

TEST(PerThreadDefaultStream, ReplaysAGraph) {
  const wherry::Array<int*> a("a", std::vector{1});
  const wherry::Graph step("step", [&] { twice(Space::cuda, a); });
  on_threads(2, [&](int /*id*/) { step.run(3); });
  EXPECT_EQ(a.get()(0), 64);
  EXPECT_TRUE(holds(report_text(), {"6 steps, 5 replayed"}));
}
