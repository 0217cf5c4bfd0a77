// The solver on a stream of the caller's, and on memory that both sides reach.

#include "cuda/slow.hpp"
#include "launch/graph/replays.hpp"
#include "sparse/meshes.hpp"

namespace {

using SparseCuda = Clean;

template <class MemorySpace>
void solve_in(const Kokkos::Cuda& exec, Method method) {
  Systems<double> systems(network(20, 9), 40, 2);
  std::fill_n(&systems.value(7, 0), systems.places.entries(), 0);
  const Kokkos::View<double*, MemorySpace> values("values", systems.values.size());
  const Kokkos::View<double*, MemorySpace> x("x", systems.b.size());
  Kokkos::deep_copy(exec, values, HostView<double*>(systems.values.data(), values.size()));
  Kokkos::deep_copy(exec, x, HostView<double*>(systems.b.data(), x.size()));

  Solver<double> solver(systems.places.pattern(), {method});
  const auto both = wherry::inout(x.data(), 40, 20, 2);
  const Report report = solver.factor_solve(
      exec, wherry::in(values.data(), 40, systems.places.entries()), both, both);
  EXPECT_EQ(report.count(Status::solved), 39);
  EXPECT_EQ(report.status(7), Status::singular);
  systems.x = memory_of(x);
  for (Index k = 0; k < 40; ++k) EXPECT_EQ(systems.backward_error(k, Op::none) < 1e-12, k != 7);
}

TEST_F(SparseCuda, AnotherStreamSolvesInDevicePinnedAndManagedMemory) {
  const Stream stream;
  for (const Method method :
       {Method::batched, Method::iterative, method_for_one_system(Space::cuda)}) {
    if (method == Method::iterative && !wherry::detail::config::has_kokkos_kernels) continue;
    solve_in<Kokkos::CudaSpace>(stream.exec, method);
    solve_in<Kokkos::CudaHostPinnedSpace>(stream.exec, method);
    solve_in<Kokkos::CudaUVMSpace>(stream.exec, method);
  }
}

TEST_F(SparseCuda, IterationIsReplayedAsAGraph) {
  if (!wherry::detail::config::has_kokkos_kernels) GTEST_SKIP() << "needs Kokkos Kernels";
  for (const Method method : {Method::cg, Method::bicgstab}) {
    Systems<double> systems = poisson(30);
    const Report report = solve_with(Space::cuda, systems, {method});
    EXPECT_TRUE(systems.are_solved(report));
    std::int64_t replayed = 0;
    for (const auto& graph : wherry::detail::replays_now())
      replayed += graph.graph.label == std::string("wherry::sparse::") + method_name(method)
                      ? graph.device_steps
                      : 0;
    EXPECT_GE(replayed, report.iterations(0) - 1);
  }
}

TEST_F(SparseCuda, WorkspacesOnEitherSideOfTheSharedMemoryLimitFit) {
  for (int n = 2870; n < 2910; ++n) {
    Places places{n, counting(n), counting(n)};
    for (int k = 0; k < 10; ++k) places.add(k, k + 20);
    Systems<double> systems(places, 1, 8);
    EXPECT_TRUE(systems.are_solved(
        Solver<double>(places.pattern(), {Method::batched})
            .factor_solve(Space::cuda, systems.values_in(), systems.b_in(), systems.x_out())))
        << n;
  }
}

}  // namespace
