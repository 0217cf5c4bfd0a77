#include "support/threads.hpp"

#include <deque>
#include <future>

#include "sparse/meshes.hpp"
#include "support/instances.hpp"

TEST_ON_EACH_SPACE(SolverThreads);

namespace solver_threads_test {

inline void solve_on_four_threads(Space space, Index batch) {
  const Places places = network(40, 6);
  const Pattern shared = places.pattern();
  std::deque<OwnInstance> instances;
  for (int id = 0; id < 4; ++id) instances.emplace_back(space);
  on_threads(4, [&](int id) {
    Systems<double> systems(places, batch + id, 2);
    Solver<double> solver(shared);
    for (int round = 0; round < 4; ++round) {
      instances[id]([&](const auto& where) {
        EXPECT_TRUE(systems.are_solved(
            solver.factor_solve(where, systems.values_in(), systems.b_in(), systems.x_out())));
        EXPECT_TRUE(solver.factor(where, systems.values_in()).ok());
        EXPECT_TRUE(systems.are_solved(solver.solve(where, systems.b_in(), systems.x_out())));
      });
    }
  });
}

TEST_P(SolverThreads, EachGetsItsOwnAnswers) { solve_on_four_threads(space(), 40); }

TEST_P(SolverThreads, EachIteratesOnItsOwnInstance) {
  if (!wherry::detail::config::has_kokkos_kernels) GTEST_SKIP() << "needs Kokkos Kernels";
  using wherry::sparse::Preconditioner;
  std::deque<OwnInstance> instances;
  for (int id = 0; id < 4; ++id) instances.emplace_back(space());
  on_threads(4, [&](int id) {
    Systems<double> systems = poisson(20 + id, 3);
    wherry::sparse::Options options{id % 2 == 0 ? Method::bicgstab : Method::gmres};
    if (id == 3 && space() == Space::cuda) options.preconditioner = Preconditioner::gauss_seidel;
    if (id == 2) options.method = method_for_one_system(space());
    Solver<double> solver(systems.places.pattern(), options);
    for (int round = 0; round < 3; ++round) {
      instances[id]([&](const auto& where) {
        EXPECT_TRUE(systems.are_solved(
            solver.factor_solve(where, systems.values_in(), systems.b_in(), systems.x_out())));
      });
    }
  });
}

TEST_P(SolverThreads, TakeTurnsWhereMemoryIsShort) {
  wherry::set_device_memory_limit(300'000);
  solve_on_four_threads(space(), 60);
}

TEST_P(SolverThreads, CountTheirFactorsWhereMemoryIsShort) {
  // The factors are six times the values, and those of one solver fill nearly half of the room.
  for (const Index limit : {9'800'000, 10'400'000}) {
    wherry::set_device_memory_limit(limit);
    on_threads(3, [&](int /*id*/) {
      Systems<double> systems = stencil<double>(mesh(6, 3), 7, -1, -1, 60);
      wherry::sparse::Options options;
      options.method = Method::batched;
      Solver<double> solver(systems.places.pattern(), options);
      for (int round = 0; round < 3; ++round)
        EXPECT_TRUE(solver.factor(space(), systems.values_in()).ok());
      EXPECT_TRUE(systems.are_solved(solver.solve(space(), systems.b_in(), systems.x_out())));
    });
  }
}

struct HoldsOn {
  InOut<double*> b;
  std::promise<void>* has_entered;
  std::shared_future<void> may_leave;
  void operator()(Index /*i*/) const {
    has_entered->set_value();
    may_leave.wait();
  }
};

TEST_F(Clean, ASolverThatWaitsForItsDataKeepsNoOtherWaiting) {
  const auto solve = [](const auto& b) {
    const double diagonal = 2;
    Reals x(1);
    Solver<double> solver(full(1).pattern());
    const wherry::Array<double*> values("values", wherry::in(&diagonal, 1));
    return solver.factor_solve(wherry::available_spaces().front(), values, b, x).ok() ? x[0] : 0;
  };
  const wherry::Array<double*> held("held", Reals{6});
  std::promise<void> has_entered;
  std::promise<void> may_leave;
  std::thread holder([&] {
    wherry::parallel_for(wherry::detail::PlainHostExec{}, "holds on", 1,
                         HoldsOn{held, &has_entered, may_leave.get_future()});
  });
  has_entered.get_future().wait();
  auto first = std::async(std::launch::async, [&] { return solve(held); });
  EXPECT_EQ(first.wait_for(std::chrono::milliseconds(100)), std::future_status::timeout);
  auto second =
      std::async(std::launch::async, [&] { return solve(wherry::Array<double*>("b", Reals{8})); });
  EXPECT_EQ(second.wait_for(std::chrono::minutes(1)), std::future_status::ready);
  may_leave.set_value();
  holder.join();
  EXPECT_EQ(first.get(), 3);
  EXPECT_EQ(second.get(), 4);
}

/// Solves while another thread's kernel holds all but `spare` bytes of the device. Returns whether
/// the solver ended within that time, after which the kernel does.
inline bool solves_beside_a_kernel(const Places& places, Index batch, Index spare,
                                   std::chrono::milliseconds time) {
  constexpr Index limit = 1 << 20;
  wherry::set_device_memory_limit(limit);
  Systems<double> systems(places, batch, 2);
  Solver<double> solver(systems.places.pattern());
  const auto solve = [&] {
    return solver.factor_solve(Space::emulated, systems.values_in(), systems.b_in(),
                               systems.x_out());
  };
  solve();  // the first call launches, and so would wait for the kernel's instance
  const wherry::Array<double*> held("held", (limit - spare) / Index{sizeof(double)});
  std::promise<void> has_entered;
  std::promise<void> may_leave;
  std::thread holder([&] {
    wherry::parallel_for(Space::emulated, "holds on",
                         Kokkos::RangePolicy<wherry::detail::PlainHostExec>(0, 1),
                         HoldsOn{held, &has_entered, may_leave.get_future()});
  });
  has_entered.get_future().wait();
  auto report = std::async(std::launch::async, solve);
  const bool has_ended = report.wait_for(time) == std::future_status::ready;
  may_leave.set_value();
  holder.join();
  EXPECT_TRUE(systems.are_solved(report.get())) << spare;
  return has_ended;
}

TEST_F(Clean, ASolverWaitsForMemoryThatAnotherThreadsLaunchHolds) {
  EXPECT_FALSE(solves_beside_a_kernel(network(40, 6), 8, 64, std::chrono::milliseconds(20)));
  // Up to enough, so that each of its allocations is the first to fail.
  for (Index spare = 128; spare < 200'000; spare *= 2)
    solves_beside_a_kernel(network(40, 6), 8, spare, std::chrono::milliseconds(20));
}

TEST_F(Clean, ASolverTakesSmallerChunksRatherThanWait) {
  EXPECT_TRUE(solves_beside_a_kernel(full(4), 4000, 100'000, std::chrono::minutes(1)));
}

}  // namespace solver_threads_test
