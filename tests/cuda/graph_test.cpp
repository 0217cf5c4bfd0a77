#include "cuda/slow.hpp"
#include "graph/steps.hpp"

namespace graphs {

using CudaGraphs = Clean;

/// Raises its own flag, and says whether the other's came up while it waited for about a second.
/// It knows the flags only as a number, so that they cannot make the two depend on each other.
struct Meet {
  std::uintptr_t flags_halved;
  int own;
  InOut<int*> has_met;
  KOKKOS_FUNCTION void operator()(Index /*i*/) const {
#ifdef __CUDA_ARCH__
    auto* const flags = reinterpret_cast<volatile int*>(2 * flags_halved);
    const int round = flags[own] + 1;
    flags[own] = round;
    for (const long long start = clock64();
         flags[1 - own] < round && clock64() - start < 400'000'000;) {
    }
    has_met(0) = flags[1 - own] >= round ? 1 : 0;
#endif
  }
};

TEST_F(CudaGraphs, OverlapCallsOnDifferentPartsOfAnArray) {
  const DeviceView<int*> flags("flags", 2);
  const Array<int*> has_met("has_met", 2);
  const Graph step(Space::cuda, "step", [&] {
    for (const int own : {0, 1}) {
      wherry::parallel_for("meet", 1,
                           Meet{reinterpret_cast<std::uintptr_t>(flags.data()) / 2, own,
                                wherry::subview(has_met, std::pair(own, own + 1))});
    }
  });
  step.run(2);
  EXPECT_EQ(memory_of(has_met.get()), (std::vector{1, 1}));
}

struct ThroughARawView {
  DeviceView<int*> raw;
  InOut<int*> own;
  bool writes;
  KOKKOS_FUNCTION void operator()(Index /*i*/) const {
    if (writes) dawdle();
    (writes ? raw(0) : own(0)) = writes ? ++own(0) : raw(0);
  }
};

TEST_F(CudaGraphs, KeepTheOrderOfCallsThatShareDataWhichIsNoAccessor) {
  const DeviceView<int*> raw("raw", 1);
  const Array<int*> steps("steps", 1);
  const Array<int*> seen("seen", 1);
  const Graph step("step", [&] {
    wherry::parallel_for(Space::cuda, "write", 1, ThroughARawView{raw, steps, true});
    wherry::parallel_for(Space::cuda, "read", 1, ThroughARawView{raw, seen, false});
  });
  step.run(3);
  EXPECT_EQ(seen.get()(0), 3);
  EXPECT_TRUE(holds(report_text(), {"2 replayed"}));
}

struct SlowSum {
  KOKKOS_FUNCTION void operator()(Index /*i*/, int& sum) const {
    dawdle();
    sum += 1;
  }
  KOKKOS_FUNCTION void operator()(Index i, int& sum, bool /*is_final*/) const { (*this)(i, sum); }
};

struct SlowOne {
  KOKKOS_FUNCTION int operator()(Index /*i*/) const {
    dawdle();
    return 1;
  }
};

struct SlowSumInTeams {
  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team, int& sum) const {
    if (team.team_rank() == 0) SlowSum{}(0, sum);
  }
};

TEST_F(CudaGraphs, NeitherTheyNorAResultInAnArrayMakeTheHostWait) {
  const Kokkos::Cuda exec;
  const Array<int> sum("sum");
  const auto reduce = [&] { wherry::parallel_reduce(exec, "reduce", 5, SlowSum{}, sum); };
  const Graph step("step", reduce);
  const auto expect_no_wait = [&](const auto& call) {
    for (int round = 0; round < 3; ++round) {  // the first ones may load code, or allocate
      wherry::deep_copy(exec, sum, 0);
      wherry::fence();
      call();
    }
    EXPECT_TRUE(is_busy(exec));
    EXPECT_EQ(sum.get()(), 5);
  };
  expect_no_wait(reduce);
  expect_no_wait([&] { step.run(); });
  expect_no_wait([&] { wherry::parallel_scan(exec, "scan", 5, SlowSum{}, sum); });
  expect_no_wait(
      [&] { wherry::parallel_reduce(exec, "teams", wherry::Teams{5}, SlowSumInTeams{}, sum); });
  expect_no_wait(
      [&] { wherry::map_reduce(exec, "map", std::tie(sum), SlowOne{}, wherry::indices(5)); });
}

TEST_F(CudaGraphs, WaitAtTheEndOfARunIfTheStepHasAFence) {
  const Array<int*> v("v", 1);
  const Graph step(Space::cuda, "step", [&] {
    wherry::parallel_for("slow", 1, SlowAddOne<In<int*>, InOut<int*>>{v, v});
    wherry::fence();
  });
  step.run(2);
  EXPECT_FALSE(is_busy(Kokkos::Cuda{}));
  EXPECT_TRUE(holds(report_text(), {"1 replayed"}));
}

TEST_F(CudaGraphs, AreInOrderWithTheOtherWorkOfTheirInstance) {
  const Stream stream;
  const DeviceView<int*> v("v", 1);
  const DeviceView<int*> w("w", 1);
  const Graph step(stream.exec, "step", [&] { wherry::parallel_for("copy", 1, Copy<>{v, w}); });
  using Slow = SlowAddOne<DeviceView<int*>, DeviceView<int*>>;
  const Kokkos::RangePolicy<Kokkos::Cuda> once(stream.exec, 0, 1);
  Kokkos::fence();
  for (int round = 0; round < 4; ++round) {
    Kokkos::parallel_for("before", once, Slow{w, v});
    step.run();
  }
  stream.exec.fence();
  EXPECT_EQ(memory_of(w)[0], 4);
}

struct CountPoints {
  KOKKOS_FUNCTION void operator()(Index /*i*/, Index& sum) const { sum += 1; }
};

TEST_F(CudaGraphs, ReductionsOnSeveralStreamsHaveWorkspacesOfTheirOwn) {
  const std::array<Stream, 4> streams;
  const DeviceView<Index*> sums("sums", 40);
  Kokkos::fence();
  for (int k = 0; k < 40; ++k) {
    wherry::parallel_reduce(streams.at(k % 4).exec, "count", 20'000 + k, CountPoints{},
                            Kokkos::subview(sums, k));
  }
  Kokkos::fence();
  EXPECT_EQ(memory_of(sums), counting<Index>(40, 20'000));
}

}  // namespace graphs
