// The options of the iterative methods, and the choice between them and the direct ones.

#include "sparse/meshes.hpp"

namespace {

using wherry::sparse::Options;
using wherry::sparse::Progress;

TEST_ON_EACH_SPACE(SparseSteering);
using SparseChoice = Clean;

TEST_P(SparseSteering, TheLimitEndsInAStatusAndTheBestAttempt) {
  for (const Method method : {Method::cg, Method::bicgstab, Method::gmres}) {
    Systems<double> systems = poisson(20);
    Options options{method};
    options.max_iterations = 23;
    const Report report = solve_with(space(), systems, options);
    EXPECT_FALSE(report.ok());
    EXPECT_EQ(report.status(0), Status::not_converged);
    EXPECT_EQ(report.iterations(0), 23);
    EXPECT_NEAR(report.backward_error(0) / systems.backward_error(0, Op::none), 1, 1e-3);
    EXPECT_LT(report.backward_error(0), 0.05);
    EXPECT_TRUE(holds(testing::PrintToString(report), {"1 not_converged", "23 iterations"}));
  }
}

TEST_P(SparseSteering, ALooseToleranceAndAGuessEachSaveIterations) {
  Systems<double> systems = poisson(20);
  const Index from_zero = solve_with(space(), systems, {Method::cg}).iterations(0);
  const Report loose = solve_with(space(), systems, {Method::cg, 1e-6});
  EXPECT_TRUE(loose.ok());
  EXPECT_LT(systems.backward_error(0, Op::none), 1e-6);
  EXPECT_LT(loose.iterations(0), from_zero * 4 / 5);

  Options options{Method::cg};
  options.start_from_x = true;
  const Report resumed = solve_with(space(), systems, options);
  EXPECT_TRUE(systems.are_solved(resumed));
  EXPECT_LT(resumed.iterations(0), from_zero * 4 / 5);
  EXPECT_EQ(solve_with(space(), systems, options).iterations(0), 0);
  for (const double wild : {not_a_number, 1e300}) {
    systems.x[7] = wild;
    EXPECT_TRUE(systems.are_solved(solve_with(space(), systems, options)));
  }
}

TEST_P(SparseSteering, ALongerRestartSavesIterations) {
  Systems<Complex> systems = stencil<Complex>(mesh(14, 2), {4, 0.01}, -1, -1);
  Options options{Method::gmres};
  options.restart = 5;
  const Report brief = solve_with(space(), systems, options);
  options.restart = 1'000'000;
  const Report full_length = solve_with(space(), systems, options);
  EXPECT_TRUE(brief.ok());
  EXPECT_TRUE(systems.are_solved(full_length));
  EXPECT_LT(full_length.iterations(0), brief.iterations(0) / 2);
}

TEST_P(SparseSteering, ProgressIsToldAndCanGiveOneSystemUp) {
  Systems<double> systems = poisson(20, 2, 2);
  std::vector<Progress> heard;
  Options options{Method::iterative};
  options.progress = [&](const Progress& progress) {
    heard.push_back(progress);
    return progress.system != 0;
  };
  const Report report = solve_with(space(), systems, options);
  EXPECT_EQ(report.status(0), Status::not_converged);
  EXPECT_EQ(report.status(1), Status::solved);
  ASSERT_GT(heard.size(), 4U);
  EXPECT_EQ(heard[0].iterations, report.iterations(0));
  EXPECT_EQ(heard[1].system, 1);
  EXPECT_EQ(heard.back().right_hand_side, 1);
  EXPECT_EQ(heard.back().method, Method::cg);
  EXPECT_LT(heard.back().backward_error, 1e-12);
}

TEST_P(SparseSteering, AnExceptionFromProgressLeavesTheSolverUsable) {
  Systems<double> systems = poisson(8);
  bool fails = true;
  Options options{Method::cg};
  options.progress = [&](const Progress&) { return fails ? throw std::logic_error("mine") : true; };
  Solver<double> solver(systems.places.pattern(), options);
  ASSERT_TRUE(solver.factor(space(), systems.values_in()).ok());
  const auto solve = [&] { return solver.solve(space(), systems.b_in(), systems.x_out()); };
  EXPECT_TRUE(throws<std::logic_error>(solve, {"mine"}));
  fails = false;
  EXPECT_TRUE(systems.are_solved(solve()));
}

TEST_P(SparseSteering, ThePatternAndTheStoredValuesMoveOnce) {
  Systems<double> systems = poisson(10);
  Solver<double> solver(systems.places.pattern(), {Method::cg});
  ASSERT_TRUE(solver.factor(space(), systems.values_in()).ok());
  moved();
  EXPECT_TRUE(systems.are_solved(solver.solve(space(), systems.b_in(), systems.x_out())));
  EXPECT_EQ(moved(), Moved(800 * copies_host(), 800 * copies_host()));
}

/// KLU needs about a second for it, and iteration far less.
Systems<double> cube() { return stencil<double>(mesh(20, 3), 6, -1, -1); }

TEST_P(SparseSteering, ASolidIsIteratedAndAStallFallsBackToFactors) {
  Systems<double> systems = cube();
  const Report iterated = solve_with(space(), systems, {});
  EXPECT_TRUE(systems.are_solved(iterated));
  EXPECT_EQ(iterated.method(), Method::cg);

  Options options;
  options.max_iterations = 3;
  Method last_heard = Method::automatic;
  options.progress = [&](const Progress& progress) {
    last_heard = progress.method;
    return true;
  };
  Solver<double> solver(systems.places.pattern(), options);
  ASSERT_TRUE(solver.factor(space(), systems.values_in()).ok());
  const Report rescued = solver.solve(space(), systems.b_in(), systems.x_out());
  EXPECT_TRUE(systems.are_solved(rescued));
  const Method direct = method_for_one_system(space());
  EXPECT_EQ(rescued.method(0), direct);
  EXPECT_EQ(rescued.preconditioner(0), wherry::sparse::Preconditioner::none);
  EXPECT_EQ(rescued.iterations(0), 3);
  EXPECT_EQ(rescued.factored_by_klu(), direct == Method::klu ? 1 : 0);
  EXPECT_EQ(last_heard, direct);

  const Report again = solver.solve(space(), systems.b_in(), systems.x_out());
  EXPECT_TRUE(systems.are_solved(again));
  EXPECT_EQ(again.method(), direct);
  EXPECT_EQ(again.iterations(0) + again.factored_by_klu(), 0);
}

/// With 0 on the diagonal of every so many rows, which is stored or left out.
Systems<double> cube_with_zeros(int every, bool are_stored) {
  const Places all = mesh(18, 3);
  Places places{all.n, {}, {}};
  Reals values;
  for (Index e = 0; e < all.entries(); ++e) {
    const bool is_diagonal = all.rows[e] == all.columns[e];
    const bool is_zero = is_diagonal && all.rows[e] % every == 0;
    if (is_zero && !are_stored) continue;
    places.add(all.rows[e], all.columns[e]);
    values.push_back(is_zero ? 0 : is_diagonal ? 6 : -1);
  }
  Systems<double> systems = stencil<double>(places, 6, -1, -1);
  systems.values = values;
  return systems;
}

TEST_P(SparseSteering, ZerosOnTheDiagonalDoNotRuleOutAQuickIteration) {
  for (const bool are_stored : {false, true}) {
    Systems<double> systems = cube_with_zeros(50, are_stored);
    for (double& value : systems.values) value = value == 6 ? 12 : value;
    const Report report = solve_with(space(), systems, {});
    EXPECT_TRUE(systems.are_solved(report));
    EXPECT_EQ(report.method(), Method::bicgstab);
  }
}

TEST_P(SparseSteering, ASlowIterationWithZerosOnTheDiagonalSoonGivesWayToFactors) {
  if (space() == Space::openmp) GTEST_SKIP() << "with enough threads, iteration is faster";
  Systems<double> systems = cube_with_zeros(3, true);
  const Report report = solve_with(space(), systems, {});
  EXPECT_TRUE(systems.are_solved(report));
  EXPECT_EQ(report.method(), method_for_one_system(space()));
  EXPECT_LT(report.iterations(0), 1000);
}

TEST_F(SparseChoice, OneMatrixHasOneBudgetForAllItsSolves) {
  constexpr int count = 100;
  for (const bool converges : {false, true}) {
    Systems<double> systems = cube_with_zeros(converges ? 50 : 3, false);
    Solver<double> solver(systems.places.pattern());
    ASSERT_EQ(solver.factor(Space::serial, systems.values_in()).method(), Method::iterative);
    Reals x(systems.b.size() * count);
    const Report report = solver.solve(Space::serial, systems.b, rows_out(x, systems.places.n));
    EXPECT_TRUE(report.ok());
    EXPECT_EQ(report.factored_by_klu(), 1);
    EXPECT_EQ(report.iterations(1) > 0, converges);
    EXPECT_EQ(report.iterations(count - 1), 0);
    systems.x = row(x, count - 1, systems.places.n);
    EXPECT_LE(systems.backward_error(0, Op::none), 1e-12);
  }
}

TEST_F(SparseChoice, AFirstSystemWithoutADiagonalDoesNotSetTheOrderOfTheOthers) {
  Systems<double> systems = stencil<double>(mesh(70, 2), 4, -1, -1, 3);
  std::replace(&systems.value(0, 0), &systems.value(1, 0), 4.0, 0.0);
  const Report report = solve_with(Space::serial, systems, {Method::batched});
  EXPECT_NE(report.status(0), Status::solved);
  EXPECT_EQ(report.count(Status::solved), 2);
  EXPECT_LE(report.factored_by_klu(), 1);
}

TEST_F(SparseChoice, IterationGoesOnWhileKluIsDeclinedOrDoesNotFit) {
  Systems<double> systems = cube_with_zeros(3, true);
  Options options;
  options.max_iterations = 1000;
  int questions = 0;
  options.progress = [&](const Progress& progress) {
    questions += progress.method == Method::klu ? 1 : 0;
    return progress.method != Method::klu;
  };
  for (const int expected : {2, 0}) {
    questions = 0;
    const Report report = solve_with(Space::emulated, systems, options);
    EXPECT_EQ(report.status(0), Status::not_converged);
    EXPECT_EQ(report.iterations(0), 1000);
    EXPECT_EQ(questions, expected);
    options.factor_memory = 10'000;
  }
}

TEST_F(SparseChoice, FactorsThatDoNotFitAreNeverComputed) {
  Systems<double> systems = poisson(20);
  Options options;
  options.factor_memory = 10'000;
  EXPECT_EQ(solve_with(Space::emulated, systems, options).method(), Method::cg);
  options.max_iterations = 3;
  const Report report = solve_with(Space::emulated, systems, options);
  EXPECT_EQ(report.status(0), Status::not_converged);
  EXPECT_EQ(report.factored_by_klu(), 0);
}

TEST_F(SparseChoice, SamplesTellALongChainFromASolid) {
  Systems<double> chain = stencil<double>(mesh(70'000, 1), 2.1, -1, -1);
  EXPECT_EQ(solve_with(Space::emulated, chain, {}).method(), Method::klu);
  Systems<double> solid = stencil<double>(mesh(41, 3), 60, -1, -1);
  EXPECT_EQ(solve_with(Space::emulated, solid, {}).method(), Method::cg);
}

TEST_F(SparseChoice, SolidSpotsInAChainDoNotRuleOutItsFactors) {
  constexpr int n = 200'000;
  const Places spot = mesh(9, 3);
  Places places = mesh(n, 1);
  Options options;
  options.max_iterations = 2;
  options.factor_memory = 25'000'000;
  // Each lies where only the larger samples reach it.
  for (const int first : {n / 3 + 3000, n / 4 * 3 + 3000}) {
    for (Index e = 0; e < spot.entries(); ++e)
      places.add(first + spot.rows[e], first + spot.columns[e]);
    Systems<double> systems = stencil<double>(places, 7, -1, -1);
    const Report report = solve_with(Space::emulated, systems, options);
    EXPECT_TRUE(systems.are_solved(report));
    EXPECT_EQ(report.iterations(0), first < n / 2 ? 0 : 2);
  }
}

TEST_F(SparseChoice, TablesAreBuiltOnlyOnceASystemComesAgain) {
  Systems<double> systems = poisson(50);
  Solver<double> solver(systems.places.pattern());
  for (const Method method : {Method::klu, Method::batched}) {
    const Report report =
        solver.factor_solve(Space::emulated, systems.values_in(), systems.b_in(), systems.x_out());
    EXPECT_TRUE(systems.are_solved(report));
    EXPECT_EQ(report.method(), method);
  }
}

Index bytes_of_factors(Systems<double> systems) {
  Solver<double> solver(systems.places.pattern(), {Method::batched});
  EXPECT_TRUE(solver.factor(Space::serial, systems.values_in()).ok());
  moved();
  EXPECT_TRUE(systems.are_solved(solver.solve(Space::emulated, systems.b_in(), systems.x_out())));
  return moved().first;
}

TEST_F(SparseChoice, ShuffledRowsAreNotIteratedAndFillInNoMore) {
  Systems<double> systems = poisson(40, 2);
  Ints order = counting(systems.places.n);
  std::shuffle(order.begin(), order.end(), std::mt19937(1));
  const Index ordered = bytes_of_factors(systems);
  for (int& row : systems.places.rows) row = order[row];
  EXPECT_EQ(bytes_of_factors(systems), ordered);

  Systems<double> solid = stencil<double>(mesh(18, 3), 6, -1, -1);
  EXPECT_EQ(solve_with(Space::emulated, solid, {}).method(), Method::cg);
  for (int& row : solid.places.rows) row = (row + 7) % solid.places.n;
  const Report report = solve_with(Space::emulated, solid, {});
  EXPECT_TRUE(solid.are_solved(report));
  EXPECT_EQ(report.iterations(0), 0);
}

TEST_F(SparseChoice, StoredZerosOnTheDiagonalFillInNoMoreThanMissingOnes) {
  EXPECT_LT(bytes_of_factors(stokes(6, true)), bytes_of_factors(stokes(6, false)) * 5 / 4);
}

TEST_F(SparseChoice, BadOptionsAreRefused) {
  const auto refuses = [](const auto& spoil, const std::string& cause) {
    Options options;
    spoil(options);
    return throws([&] { Solver<double>(full(1).pattern(), options); }, {cause});
  };
  EXPECT_TRUE(refuses([](Options& o) { o.restart = 0; }, "restart must be at least 1, but is 0"));
  EXPECT_TRUE(refuses([](Options& o) { o.max_iterations = -1; }, "max_iterations"));
  EXPECT_TRUE(refuses([](Options& o) { o.factor_memory = 0; }, "factor_memory"));
  if (!wherry::detail::config::has_cudss) {
    EXPECT_TRUE(refuses([](Options& o) { o.method = Method::cudss; }, "built without cuDSS"));
  }
}

TEST_F(SparseChoice, EmptySystemsAndBatchesSucceed) {
  Reals none;
  EXPECT_TRUE(Solver<double>(full(0).pattern(), {Method::cg}).factor_solve(none, none, none).ok());
  Solver<double> solver(full(2).pattern(), {Method::gmres});
  EXPECT_EQ(solver.factor_solve(rows_in(none, 4), rows_in(none, 2), rows_out(none, 2)).size(), 0);
  Reals x(2);
  EXPECT_EQ(Solver<double>(Places{2, {}, {}}.pattern(), {Method::gmres})
                .factor_solve(none, Reals{1, 1}, x)
                .status(0),
            Status::singular);
}

}  // namespace
