// The direct method for large systems on a GPU, and when `automatic` takes it.

#include "sparse/meshes.hpp"

namespace cudss_test {

using wherry::sparse::Options;
using wherry::sparse::Progress;
using SparseCudss = Clean;

template <class T>
testing::AssertionResult is_solved_by_cudss(const Systems<T>& systems, const Report& report,
                                            Op op = Op::none) {
  if (report.method() == Method::cudss && report.factored_by_klu() == 0)
    return systems.are_solved(report, op);
  return testing::AssertionFailure() << method_name(report.method()) << ": " << report;
}

template <class T>
void solve_with_each_operator() {
  Systems<T> systems(network(60, 8), 3, 2);
  Solver<T> solver(systems.places.pattern(), {Method::cudss});
  const Report factored = solver.factor(Space::cuda, systems.values_in());
  EXPECT_TRUE(factored.ok());
  EXPECT_EQ(factored.method(), Method::cudss);
  for (const Op op : {Op::none, Op::transpose, Op::adjoint}) {
    const Report report = solver.solve(Space::cuda, systems.b_in(), systems.x_out(), op);
    EXPECT_TRUE(is_solved_by_cudss(systems, report, op));
    EXPECT_EQ(report.iterations(0), 0);
  }
}

TEST_F(SparseCudss, SolvesEachTypeWithEachOperator) {
  solve_with_each_operator<float>();
  solve_with_each_operator<double>();
  solve_with_each_operator<std::complex<float>>();
  solve_with_each_operator<Complex>();
}

TEST_F(SparseCudss, RunsOnTheGpuWhateverTheSpace) {
  for (const Space space : {Space::serial, Space::emulated, Space::automatic}) {
    Systems<double> systems = poisson(10);
    EXPECT_TRUE(is_solved_by_cudss(systems, solve_with(space, systems, {Method::cudss})));
  }
}

TEST_F(SparseCudss, SolvesSaddlePointsAndShuffledRows) {
  Systems<double> flow = stokes(14, false);
  EXPECT_TRUE(is_solved_by_cudss(flow, solve_with(Space::cuda, flow, {Method::direct})));

  Systems<double> solid = stencil<double>(mesh(20, 3), 6, -1, -1);
  Ints order = counting(solid.places.n);
  std::shuffle(order.begin(), order.end(), std::mt19937(1));
  for (int& row : solid.places.rows) row = order[row];
  const Report report = solve_with(Space::cuda, solid, {});
  EXPECT_TRUE(is_solved_by_cudss(solid, report));
  EXPECT_EQ(report.iterations(0), 0);
}

TEST_F(SparseCudss, UnitsSendNoSystemToTheHost) {
  for (const Systems<double>& natural :
       {stencil<double>(mesh(60, 2), 3.7, -1, -1), stokes(8, true)}) {
    Systems<double> expected = natural;
    ASSERT_TRUE(solve_with(Space::serial, expected, {Method::klu}).ok());
    Systems<double> systems = natural;
    const auto unit = [](Index key) {
      return std::ldexp(1.0, static_cast<int>(key * key % 83) - 41);
    };
    for (Index e = 0; e < systems.places.entries(); ++e)
      systems.values[e] *=
          unit(systems.places.rows[e]) * unit(Index{3} * systems.places.columns[e]);
    for (Index i = 0; i < systems.places.n; ++i) systems.b[i] *= unit(i);
    EXPECT_TRUE(is_solved_by_cudss(systems, solve_with(Space::cuda, systems, {Method::cudss})));
    for (Index j = 0; j < systems.places.n; ++j) systems.x[j] *= unit(3 * j);
    EXPECT_LT(systems.distance(expected.x), 1e-6);
  }
}

TEST_F(SparseCudss, AMatrixThatNeedsOtherPivotsGetsThem) {
  // The second has 0 on its diagonal, and joins each unknown to one neighbour alone.
  Systems<double> systems = stencil<double>(mesh(4000, 1), 3, -1, -1, 3);
  for (Index e = 0; e < systems.places.entries(); ++e)
    systems.value(1, e) = (systems.places.rows[e] ^ 1) == systems.places.columns[e] ? 1 : 0;
  EXPECT_TRUE(is_solved_by_cudss(systems, solve_with(Space::cuda, systems, {Method::cudss})));
}

TEST_F(SparseCudss, KluJudgesASingularMatrixEvenIfBIsZero) {
  Systems<double> systems = poisson(12, 3);
  for (Index e = 0; e < systems.places.entries(); ++e)
    systems.value(1, e) *= systems.places.columns[e] == 17 ? 0 : 1;
  Solver<double> solver(systems.places.pattern(), {Method::cudss});
  const Report factored = solver.factor(Space::cuda, systems.values_in());
  systems.b.assign(systems.b.size(), 0);
  const Report fused =
      solver.factor_solve(Space::cuda, systems.values_in(), systems.b_in(), systems.x_out());
  for (const Report& report : {factored, fused}) {
    EXPECT_EQ(report.count(Status::solved), 2);
    EXPECT_EQ(report.status(1), Status::singular);
    EXPECT_EQ(report.method(1), Method::klu);
    EXPECT_EQ(report.method(2), Method::cudss);
    EXPECT_EQ(report.fault(1).value_or(wherry::sparse::Fault{}).index, 17);
  }
}

TEST_F(SparseCudss, RepeatedSolvesGoFromIterationToFactors) {
  Systems<double> systems = stencil<double>(mesh(300, 2), 4, -1.1, -0.9);
  systems.b.assign(systems.b.size(), 1);
  Solver<double> solver(systems.places.pattern());
  std::vector<Method> methods;
  for (int round = 0; round < 12; ++round) {
    const Report report =
        solver.factor_solve(Space::cuda, systems.values_in(), systems.b_in(), systems.x_out());
    EXPECT_TRUE(systems.are_solved(report));
    methods.push_back(report.method());
    if (round == 11) EXPECT_EQ(report.iterations(0), 0);
  }
  EXPECT_EQ(methods.front(), Method::bicgstab);
  EXPECT_EQ(methods.back(), Method::cudss);
  EXPECT_TRUE(std::is_sorted(methods.begin(), methods.end()));
}

TEST_F(SparseCudss, AnEasyMatrixIsIteratedHoweverOftenItComes) {
  Systems<double> systems = stencil<double>(mesh(30, 3), 60, -1, -1, 40);
  const Report report = solve_with(Space::cuda, systems, {});
  EXPECT_TRUE(systems.are_solved(report));
  EXPECT_EQ(report.method(), Method::cg);
}

TEST_F(SparseCudss, ProgressCanDeclineIt) {
  Systems<double> systems = stencil<double>(mesh(20, 3), 6, -1, -1);
  std::vector<Method> questions;
  Options options;
  options.max_iterations = 3;
  options.progress = [&](const Progress& progress) {
    if (progress.method != Method::cg) questions.push_back(progress.method);
    return progress.method != Method::cudss;
  };
  const Report report = solve_with(Space::cuda, systems, options);
  EXPECT_TRUE(systems.are_solved(report));
  EXPECT_EQ(report.method(), Method::klu);
  EXPECT_EQ(questions.front(), Method::cudss);
  EXPECT_EQ(questions.back(), Method::klu);
}

TEST_F(SparseCudss, FactorsThatDoNotFitAreRefusedOrLeftToOtherMethods) {
  Systems<double> systems = stencil<double>(mesh(20, 3), 6, -1, -1);
  Options options{Method::cudss};
  options.factor_memory = 10'000'000;  // more than the first estimate, but less than it needs
  EXPECT_TRUE(throws<wherry::OutOfMemory>([&] { return solve_with(Space::cuda, systems, options); },
                                          {"cuDSS needs", "factor_memory"}));
  options.method = Method::direct;
  const Report report = solve_with(Space::cuda, systems, options);
  EXPECT_TRUE(systems.are_solved(report));
  EXPECT_EQ(report.method(), Method::klu);
  options.method = Method::automatic;
  options.max_iterations = 3;
  EXPECT_EQ(solve_with(Space::cuda, systems, options).status(0), Status::not_converged);
}

}  // namespace cudss_test
