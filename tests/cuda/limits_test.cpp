#include "support/kernels.hpp"

using DeviceLimits = Clean;

/// Keeps 90 doubles alive at once, so it needs most of a thread's registers.
struct Hungry {
  InOut<double*> v;

  KOKKOS_FUNCTION void operator()(Index i) const {
    double state[90];
    for (int k = 0; k < 90; ++k) state[k] = v(i) + k;
    for (int round = 0; round < v.extent_int(0) % 7 + 2; ++round) {
      for (int k = 0; k < 90; ++k) state[k] = 0.5 * state[k] + 0.25 * state[(k + 37) % 90];
    }
    v(i) = state[0] + state[89];
  }
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { (*this)(i * 64 + j); }
};
struct HungryTeams {
  Hungry work;
  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 64),
                         [&](int j) { work(team.league_rank(), j); });
  }
};

TEST_F(DeviceLimits, AWorkunitThatNeedsManyRegistersGivesWhatTheHostGives) {
  std::vector<double> expected = counting(4096, 0.0);
  std::vector<double> found = expected;
  for (int round = 0; round < 3; ++round)
    wherry::parallel_for(HostExec{}, "host", 4096, Hungry{expected});
  wherry::parallel_for(Space::cuda, "range", 4096, Hungry{found});
  wherry::parallel_for(Space::cuda, "box", wherry::MDRange<2>{{0, 0}, {64, 64}}, Hungry{found});
  wherry::parallel_for(Space::cuda, "teams", wherry::Teams{64}, HungryTeams{{found}});
  for (int i = 0; i < 4096; ++i) ASSERT_NEAR(found[i], expected[i], 1e-12 * expected[i]);
}

TEST_F(DeviceLimits, WhatTheDeviceRefusesIsAnErrorAndViewsStillCountReferences) {
  const HostView<double*> v = counted(HostView<double*>("v", 4096));
  EXPECT_TRUE(throws(
      [&] {
        wherry::parallel_for(Space::cuda, "crowd", wherry::Teams{64, 1024}, HungryTeams{{v}});
      },
      {"\"crowd\"", "team size"}));
  const HostView<double*> copy = v;  // NOLINT(performance-unnecessary-copy-initialization)
  EXPECT_EQ(copy.use_count(), 2);
  EXPECT_TRUE(throws(
      [&] {
        wherry::parallel_for(Space::cuda, "roomy", wherry::Teams{64}.scratch(0, 1 << 20),
                             HungryTeams{{v}});
      },
      {"\"roomy\"", "1 MB of level 0 scratch"}));
  EXPECT_EQ(memory_of(v), counting(4096, 0.0));
}

template <int bytes>
struct Bulky {
  InOut<int*> v;
  char table[bytes];
  KOKKOS_FUNCTION void operator()(Index i) const { v(i) += table[bytes - 1 - i]; }
};

TEST_F(DeviceLimits, AFunctorMayBeLargerThanAKernelsParameters) {
  std::vector<int> sums(2);
  const auto launch = [&](auto functor) {
    std::fill(std::begin(functor.table), std::end(functor.table), 1);
    wherry::parallel_for(Space::cuda, "bulky", 2, functor);
  };
  launch(Bulky<4000>{sums, {}});
  launch(Bulky<4096>{sums, {}});
  launch(Bulky<9000>{sums, {}});
  EXPECT_EQ(sums, (std::vector{3, 3}));
}

struct CountOnes {
  InOut<Index*> at_the_end;
  Index last;
  KOKKOS_FUNCTION void operator()(Index i, Index& sum, bool is_final) const {
    if (is_final && i == last) at_the_end(0) = sum;
    sum += 1;
  }
};

TEST_F(DeviceLimits, AScanCountsPastFourBillion) {
  constexpr Index n = (Index{1} << 32) + 5;
  std::vector<Index> at_the_end(1);
  Index total = 0;
  wherry::parallel_scan(Space::cuda, "count", n, CountOnes{at_the_end, n - 1}, total);
  EXPECT_EQ(total, n);
  EXPECT_EQ(at_the_end[0], n - 1);
}

TEST_F(DeviceLimits, DeviceDataOnAHostSpaceIsAMismatchWithItsOwnCure) {
  const DeviceView<int*> v("v", 1);
  wherry::set_mismatch(wherry::Mismatch::error);
  EXPECT_TRUE(throws([&] { wherry::parallel_for(HostExec{}, "twice", 1, Double<>{v}); },
                     {"lives in CudaSpace", "wherry::Space::cuda"}));
}

// Named so that it runs with the other huge tests, and not under a tool that reports failed calls.
TEST(HugeDevice, AFullDeviceEvictsAndThenRefusesButLosesNothing) {
  constexpr Index n = Index{1} << 28;  // 1 GiB
  wherry::release_cached_memory();
  twice(Space::cuda, wherry::Array<int*>("idle in the pool", n / 2));
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  ASSERT_EQ(cudaMemGetInfo(&free_bytes, &total_bytes), cudaSuccess);
  const DeviceView<char*> applications(Kokkos::view_alloc(Kokkos::WithoutInitializing, "the rest"),
                                       free_bytes - 8 * n);

  std::vector<wherry::Array<int*>> arrays;
  for (int i = 0; i < 4; ++i)
    wherry::subview(arrays.emplace_back("a", n), n - 1).host_write()() = i + 1;
  for (int round = 0; round < 2; ++round) {
    for (const auto& a : arrays) twice(Space::cuda, a);
  }
  const wherry::Array<int*> large("too much", 2 * n);
  EXPECT_TRUE(throws<wherry::OutOfMemory>(
      [&] {
        wherry::parallel_for(Space::cuda, "copy", n, Copy<>{arrays[0], large});
      },
      {"\"too much\"", "device memory", "largest holders are \"a\" (1.1 GB)"}));
  for (int i = 0; i < 4; ++i) EXPECT_EQ(sum_of(Space::cuda, arrays[i]), 4 * (i + 1));
}
