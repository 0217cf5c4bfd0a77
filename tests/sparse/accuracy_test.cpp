// Systems that must be solved whatever their units, and systems that must not be.

#include "sparse/meshes.hpp"

namespace {

using wherry::sparse::Options;

TEST_ON_EACH_SPACE(SparseAccuracy);

std::vector<Method> every_method() {
  if (!wherry::detail::config::has_kokkos_kernels) return {Method::batched, Method::klu};
  std::vector all{Method::batched, Method::klu, Method::cg, Method::bicgstab, Method::gmres};
  if (wherry::detail::config::has_cudss) all.push_back(Method::cudss);
  return all;
}

Index rescued(const Report& report) {
  return report.refined() + report.repivoted() + report.factored_by_klu();
}

template <class T>
Systems<T> dense(int n, const std::function<T(int, int)>& entry) {
  Systems<T> systems(full(n), 1, 1);
  for (int k = 0; k < n * n; ++k) systems.values[k] = entry(k / n, k % n);
  return systems;
}

/// A grid of resistors from 1 to 10^decades, with no ground.
template <class T>
Systems<T> floating_grid(int side, double decades, int dimensions = 2) {
  Systems<T> systems = stencil<T>(mesh(side, dimensions), 0, 0, 0);
  for (Index e = 0, diagonal = 0; e < systems.places.entries(); ++e) {
    const int row = systems.places.rows[e];
    const int column = systems.places.columns[e];
    if (row == column) diagonal = e;
    if (row == column) continue;
    systems.values[e] =
        -static_cast<T>(std::pow(10, decades * std::pow(std::sin(row * column + 1), 2)));
    systems.values[diagonal] -= systems.values[e];
  }
  systems.b.assign(systems.b.size(), 0);
  systems.b.front() = 1;
  systems.b.back() = -1;
  return systems;
}

template <class T>
void refuse_unbalanced_grids(Space space) {
  for (const Method method : every_method()) {
    for (const double decades : {0, 2, 4}) {
      Systems<T> systems = floating_grid<T>(6, decades);
      systems.b.back() *= static_cast<T>(0.99);
      Options options{method};
      options.max_iterations = 200;
      const Report report = solve_with(space, systems, options);
      EXPECT_FALSE(report.ok()) << method_name(method) << ' ' << decades;
      EXPECT_EQ(report.fault(0).has_value(), report.status(0) != Status::not_converged);
    }
  }
}

TEST_P(SparseAccuracy, AFloatingGridWithAnImbalanceIsNeverSolved) {
  refuse_unbalanced_grids<float>(space());
  refuse_unbalanced_grids<double>(space());
}

TEST_P(SparseAccuracy, ALargeBalancedGridDoesNotHideASmallIsland) {
  Systems<double> systems = floating_grid<double>(14, 0);
  const int n = systems.places.n;
  for (int i = 0; i < n; ++i) systems.b[i] = i % 2 == 0 ? 1 : -1;
  const Systems<double> island = floating_grid<double>(3, 1);
  for (Index e = 0; e < island.places.entries(); ++e)
    systems.places.add(n + island.places.rows[e], n + island.places.columns[e]);
  systems.values.insert(systems.values.end(), island.values.begin(), island.values.end());
  systems.places.n += 9;
  systems.b.resize(n + 9);
  systems.x.resize(n + 9);
  for (const Method method : every_method()) {
    for (const double source : {1e-2, 1e-5}) {
      systems.b.back() = source;
      Options options{method};
      options.max_iterations = 400;
      EXPECT_FALSE(solve_with(space(), systems, options).ok()) << method_name(method) << source;
    }
  }
}

TEST_P(SparseAccuracy, IterationFindsASolutionOfABalancedFloatingGrid) {
  if (!wherry::detail::config::has_kokkos_kernels) GTEST_SKIP() << "needs Kokkos Kernels";
  Systems<double> systems = floating_grid<double>(12, 2);
  EXPECT_TRUE(systems.are_solved(solve_with(space(), systems, {Method::cg})));
  Systems<float> narrow = floating_grid<float>(12, 1);
  EXPECT_TRUE(narrow.are_solved(solve_with(space(), narrow, {Method::cg})));
}

TEST_P(SparseAccuracy, ManySolvesDoNotSendAFloatingGridToFactors) {
  if (!wherry::detail::config::has_kokkos_kernels) GTEST_SKIP() << "needs Kokkos Kernels";
  constexpr int count = 60;
  Systems<double> systems = floating_grid<double>(18, 0, 3);
  Solver<double> solver(systems.places.pattern());
  ASSERT_EQ(solver.factor(space(), systems.values_in()).method(), Method::iterative);
  Reals x(systems.b.size() * count);
  const Report report = solver.solve(space(), systems.b, rows_out(x, systems.places.n));
  EXPECT_EQ(report.count(Status::solved), count);
  EXPECT_EQ(report.method(), Method::cg);
}

TEST_P(SparseAccuracy, OtherSingularMatricesNeedTheOptionAndABInTheirRange) {
  if (!wherry::detail::config::has_kokkos_kernels) GTEST_SKIP() << "needs Kokkos Kernels";
  // Its null vector alternates in sign.
  Systems<double> systems = floating_grid<double>(5, 0);
  for (double& value : systems.values) value = std::abs(value);
  Options options{Method::cg};
  options.max_iterations = 200;
  EXPECT_FALSE(solve_with(space(), systems, options).ok());
  options.accept_any_solution = true;
  EXPECT_TRUE(systems.are_solved(solve_with(space(), systems, options)));
  systems.b.back() *= 0.99;
  EXPECT_FALSE(solve_with(space(), systems, options).ok());
}

TEST_P(SparseAccuracy, TheFaultLiesInTheIsland) {
  // Nodes 0 and 1 are grounded, and 2 to 4 float. A strong link hides the last pivot's noise.
  const Places places{5, {0, 0, 1, 1, 2, 2, 3, 3, 3, 4, 4}, {0, 1, 0, 1, 2, 3, 2, 3, 4, 3, 4}};
  const Reals values{2, -1, -1, 2, 1e4, -1e4, -1e4, 1e4 + 0.7, -0.7, -0.7, 0.7};
  for (const Op op : {Op::none, Op::transpose}) {
    Solver<double> solver(places.pattern());
    EXPECT_FALSE(solver.factor(space(), values).ok());
    Reals x(5);
    const Report report = solver.solve(space(), Reals{1, 1, 0, 0, 1}, x, op);
    EXPECT_FALSE(report.ok());
    ASSERT_TRUE(report.fault(0));
    EXPECT_GE(report.fault(0).value_or(wherry::sparse::Fault{}).index, 2);
  }
}

TEST_P(SparseAccuracy, AnEmptyRowIsNamed) {
  for (const Method method : every_method()) {
    Systems<double> systems = poisson(3, 2);
    for (Index e = 0; e < systems.places.entries(); ++e)
      systems.value(1, e) *= systems.places.rows[e] == 4 ? 0 : 1;
    const Report report = solve_with(space(), systems, {method});
    EXPECT_FALSE(report.fault(0));
    const auto fault = report.fault(1).value_or(wherry::sparse::Fault{});
    EXPECT_TRUE(fault.is_row);
    EXPECT_EQ(fault.index, 4);
  }
}

TEST_P(SparseAccuracy, HilbertsMatrixIsNotSolvedWithoutADigit) {
  Systems<double> systems = dense<double>(14, [](int i, int j) { return 1.0 / (i + j + 1); });
  systems.b.assign(14, 1);
  for (const Method method : every_method()) {
    Options options{method};
    options.max_iterations = 200;
    EXPECT_FALSE(solve_with(space(), systems, options).ok()) << method_name(method);
  }
}

TEST_P(SparseAccuracy, UnknownsInVeryDifferentUnitsAreSolved) {
  for (const Method method : {Method::batched, Method::klu}) {
    Reals x(2);
    Solver<double> solver(full(2).pattern(), {method});
    EXPECT_TRUE(solver.factor_solve(space(), Reals{2, 1e-16, 1, 3e-16}, Reals{3, 4}, x).ok());
    EXPECT_TRUE(near(x, {1, 1e16}));
    EXPECT_TRUE(solver.factor_solve(space(), Reals{1, 0, -1e14, 1}, Reals{1, 0}, x).ok());
    EXPECT_TRUE(near(x, {1, 1e14}));
  }
}

TEST_P(SparseAccuracy, UnitsCallForNoRescue) {
  Systems<double> systems(network(60, 8), 20, 3);
  const auto unit = [](Index key) {
    return std::ldexp(1.0, static_cast<int>(key * key % 81) - 40);
  };
  for (Index k = 0; k < systems.batch; ++k) {
    for (Index e = 0; e < systems.places.entries(); ++e)
      systems.value(k, e) *=
          unit(systems.places.rows[e] + k) * unit(Index{3} * systems.places.columns[e] + k);
    for (Index i = 0; i < 180; ++i) systems.b[k * 180 + i] *= unit(i / 3 + k);
  }
  Solver<double> solver(systems.places.pattern());
  const Report fused =
      solver.factor_solve(space(), systems.values_in(), systems.b_in(), systems.x_out());
  EXPECT_TRUE(systems.are_solved(fused));
  EXPECT_EQ(rescued(fused), 0);
  EXPECT_EQ(rescued(solver.factor(space(), systems.values_in())), 0);
}

TEST_P(SparseAccuracy, UnknownsThatCancelToNoiseStayOnTheSpace) {
  // x2 = x0 - x1 should be 0, and so should x3 = 2 x2, as behind the dark port of an
  // interferometer.
  const Places places{4, {0, 1, 2, 2, 2, 3, 3}, {0, 1, 0, 1, 2, 2, 3}};
  Reals x(8);
  const Reals values{3, 3, -1, 1, 1, -2, 1, 3, std::nextafter(3.0, 4.0), -1, 1, 1, -2, 1};
  const Report report =
      Solver<double>(places.pattern())
          .factor_solve(space(), rows_in(values, 7), Reals{1, 1, 0, 0}, rows_out(x, 4));
  EXPECT_TRUE(report.ok());
  EXPECT_EQ(rescued(report), 0);
  EXPECT_TRUE(near(row(x, 1, 4), {1.0 / 3, 1.0 / 3, 0, 0}));
}

TEST_P(SparseAccuracy, GrowthThatDefeatsRefinementIsAvoidedByTheTranspose) {
  constexpr int n = 100;
  Systems<double> systems = dense<double>(n, [](int i, int j) {
    return i == j || j == n - 1 ? 1 : i > j ? -1 : 0;
  });
  Reals wanted(n);
  systems.b.assign(n, 0);
  for (int j = 0; j < n; ++j) wanted[j] = 1.0 / (j + 1);
  for (int k = 0; k < n * n; ++k) systems.b[k / n] += systems.values[k] * wanted[k % n];
  for (const Method method : {Method::batched, Method::klu}) {
    // The condition number is 45. Refinement alone can just meet the default tolerance.
    for (const double tolerance : {1e-12, 1e-14}) {
      EXPECT_TRUE(systems.are_solved(solve_with(space(), systems, {method, tolerance})));
      EXPECT_TRUE(near(systems.x, wanted, 100 * tolerance));
    }
  }
}

/// A rod with both ends at 0 and a load of 2, whose x is a parabola of whole numbers.
TEST_P(SparseAccuracy, FloatsAreRefinedOnTheSpaceAndThenOnTheHost) {
  for (const int n : {500, 2500}) {
    Systems<float> systems = stencil<float>(mesh(n, 1), 2, -1, -1, 3);
    systems.b.assign(systems.b.size(), 2);
    Options options{Method::batched};
    options.estimate_error = true;
    const Report report = solve_with(space(), systems, options);
    EXPECT_TRUE(report.ok());
    EXPECT_EQ(n == 500 ? report.refined() : report.factored_by_klu(), 3);
    double error = 0;
    for (int i = 0; i < n; ++i)
      error = std::max(error, std::abs(systems.x[i] - (i + 1.0) * (n - i)) * 4 / n / n);
    EXPECT_LE(error, report.forward_error(0));
    EXPECT_LT(report.forward_error(0), 1e-3);
  }
}

TEST_P(SparseAccuracy, AForwardErrorHasToBeAskedFor) {
  for (const Method method : every_method()) {
    Systems<double> systems = poisson(5, 2, 3);
    const Report plain = solve_with(space(), systems, {method});
    EXPECT_TRUE(throws([&] { return plain.forward_error(0); }, {"Options::estimate_error"}));
    Options options{method};
    options.estimate_error = true;
    const double error = solve_with(space(), systems, options).forward_error(1);
    EXPECT_GT(error, 1e-17);
    EXPECT_LT(error, 1e-6);
  }
}

}  // namespace
