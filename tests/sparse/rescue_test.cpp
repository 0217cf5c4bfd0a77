#include "sparse/systems.hpp"

namespace {

TEST_ON_EACH_SPACE(SparseRescue);

/// Runs `check(report, x)` after a fused solve, a stored one and one by KLU.
template <class Check>
void solve_each_way(Space space, const Places& places, const Reals& values, const Reals& b,
                    const Check& check) {
  for (const int way : {0, 1, 2}) {
    SCOPED_TRACE(way);
    Solver<double> solver(places.pattern(), {way == 2 ? Method::klu : Method::automatic});
    Reals x(values.size() / places.entries() * places.n);
    const auto given = rows_in(values, places.entries());
    if (way == 1) static_cast<void>(solver.factor(space, given));
    check(way == 1 ? solver.solve(space, rows_in(b, places.n), rows_out(x, places.n))
                   : solver.factor_solve(space, given, rows_in(b, places.n), rows_out(x, places.n)),
          x);
  }
}

/// A dense n x n block, and one more equation by itself.
Places block_and_one(int n) {
  Places places = full(n);
  places.n = n + 1;
  places.add(n, n);
  return places;
}

TEST_P(SparseRescue, ATinyPivotIsReplaced) {
  solve_each_way(space(), full(2), {4, 1, 1, 3, 1e-18, 1, 1, 3}, {1, 5},
                 [](const Report& report, const Reals& x) {
                   EXPECT_TRUE(report.ok());
                   EXPECT_TRUE(near(row(x, 1, 2), {2, 1}));
                 });
}

TEST_P(SparseRescue, ALargeUnknownDoesNotHideTheError) {
  // Whichever diagonal element comes first, one of the two has it tiny.
  solve_each_way(space(), block_and_one(2), {4, 1, 1, 3, 1, 1e-18, 1, 1, 3, 1, 3, 1, 1, 1e-18, 1},
                 {1, 5, 1e13, 1, 5, 1e13, 5, 1, 1e13}, [](const Report& report, const Reals& x) {
                   EXPECT_TRUE(report.ok());
                   EXPECT_TRUE(near(row(x, 1, 3), {2, 1, 1e13}));
                   EXPECT_TRUE(near(row(x, 2, 3), {1, 2, 1e13}));
                 });
}

TEST_P(SparseRescue, ModerateMultipliersThatCompoundDoNotHideEither) {
  // Each multiplier is 1e7. The larger size has them in a dense tail.
  for (const int n : {4, 9}) {
    Reals values;
    for (const double diagonal : {4.0, 1e-7}) {
      for (int k = 0; k < n * n; ++k) {
        const int gap = (k / n - k % n + n) % n;
        values.push_back(k == n * n - 1 ? 4 : gap == 0 ? diagonal : gap == 1 ? 1 : 0);
      }
      values.push_back(1);
    }
    Reals wanted = counting<double>(n + 1, 2);
    wanted[n] = 1e13;
    const Places places = block_and_one(n);
    Reals b(n + 1);
    for (Index k = 0; k < places.entries(); ++k)
      b[places.rows[k]] += values[places.entries() + k] * wanted[places.columns[k]];
    solve_each_way(space(), places, values, b, [&](const Report& report, const Reals& x) {
      EXPECT_TRUE(report.ok());
      EXPECT_TRUE(near(row(x, 1, n + 1), wanted, 1e-10));
    });
  }
}

TEST_P(SparseRescue, GrowthThatDefeatsPartialPivotingDoesNotHide) {
  constexpr int n = 60;
  const Places places = block_and_one(n);
  Reals wanted(n + 1, 1e13);
  for (int i = 0; i < n; ++i) wanted[i] = std::sin(i + 1);
  Reals values;
  Reals b(n + 1);
  for (Index k = 0; k < places.entries(); ++k) {
    const int i = places.rows[k];
    const int j = places.columns[k];
    values.push_back(i == j || j == n - 1 ? 1 : i > j ? -1 : 0);
    b[i] += values[k] * wanted[j];
  }
  solve_each_way(space(), places, values, b, [&](const Report& report, const Reals& x) {
    EXPECT_TRUE(report.ok());
    EXPECT_TRUE(near(x, wanted, 1e-9));
  });
}

TEST_P(SparseRescue, AHealthyEquationDoesNotHideASingularBlock) {
  const Reals values{9, 2, 3, 4, 9, 6,  1,  2,  9,  1,  1,  2,  3,  4,  5,
                     6, 7, 8, 9, 1, .1, .2, .3, .4, .5, .6, .7, .8, .9, 1};
  solve_each_way(space(), block_and_one(3), values, {1, 0, 0, 1e6},
                 [](const Report& report, const Reals& /*x*/) {
                   EXPECT_EQ(report.status(0), Status::solved);
                   EXPECT_EQ(report.count(Status::singular) + report.count(Status::ill_conditioned),
                             2);
                 });
  EXPECT_EQ(Solver<double>(block_and_one(3).pattern())
                .factor(space(), rows_in(values, 10))
                .count(Status::solved),
            1);
}

TEST_P(SparseRescue, AResidualThatUnderflowsProvesNothing) {
  const std::vector<float> b{1e-44F, 3e-45F};
  std::vector<float> x(2);
  EXPECT_TRUE(Solver<float>(full(2).pattern())
                  .factor_solve(space(), std::vector<float>{3e-30F, 1e-30F, 1e-30F, 3e-30F}, b, x)
                  .ok());
  EXPECT_NEAR(x[1] / ((3.0 * b[1] - b[0]) / 8e-30), 1, 1e-5);
}

TEST_P(SparseRescue, PivotsThatSuitOnlyThePlainSolveAreNotUsedForTheTranspose) {
  // The transposes are those of the last test, with the second equation times 1e-18.
  const Reals values{1e-18, 1e-18, 1, 3e-18, 1, 3e-18, 1, 1e-18, 1e-18, 1};
  const Reals b{1, 5e-18, 1e13, 5e-18, 1, 1e13};
  const Reals wanted{2, 1, 1e13, 1, 2, 1e13};
  for (const int k : {0, 1}) {
    Solver<double> solver(block_and_one(2).pattern());
    ASSERT_TRUE(solver.factor(space(), row(values, k, 5)).ok());
    Reals x(3);
    EXPECT_TRUE(solver.solve(space(), row(b, k, 3), x, Op::transpose).ok());
    EXPECT_TRUE(near(x, row(wanted, k, 3)));
  }
}

TEST_P(SparseRescue, ANearlySingularMatrixIsNotSolved) {
  solve_each_way(space(), full(3), {1, 2, 3, 4, 5, 6, 7, 8, 9}, {1, 0, 0},
                 [](const Report& report, const Reals& /*x*/) {
                   EXPECT_FALSE(report.ok());
                   EXPECT_EQ(report.count(Status::singular) + report.count(Status::ill_conditioned),
                             1);
                 });
}

TEST_P(SparseRescue, AnIllConditionedSystemKeepsItsSolution) {
  const double gap = std::ldexp(1, -50);
  solve_each_way(space(), full(2), {1, 1, 1, 1 + gap, 1e20, 0, 0, 1e-20}, {0, 1},
                 [gap](const Report& report, const Reals& x) {
                   EXPECT_FALSE(report.ok());
                   EXPECT_EQ(report.status(0), Status::ill_conditioned);
                   EXPECT_TRUE(near(row(x, 0, 2), {-1 / gap, 1 / gap}, 0.3));
                   EXPECT_EQ(report.status(1), Status::solved) << "scaled rows are no trouble";
                 });
}

TEST_P(SparseRescue, AZeroRightHandSideGivesZero) {
  solve_each_way(space(), full(2), {4, 1, 1, 3, 1, 2, 2, 4}, {0, 0},
                 [](const Report& report, const Reals& x) {
                   EXPECT_TRUE(near(x, {0, 0, not_a_number, not_a_number}));
                   EXPECT_EQ(report.status(0), Status::solved);
                   EXPECT_EQ(report.backward_error(0), 0);
                   EXPECT_EQ(report.status(1), Status::singular);
                 });
}

TEST_P(SparseRescue, ABadSystemSpoilsNoNeighbourAtAnyPlace) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::tuple<Reals, Reals, Status> kinds[] = {
      {{1, 2, 2, 4}, {2, 6}, Status::singular},
      {{0, 0, 0, 0}, {2, 6}, Status::singular},
      {{1, not_a_number, 0, 1}, {2, 6}, Status::non_finite},
      {{infinity, 0, 0, 1}, {2, 6}, Status::non_finite},
      {{1, 0, 0, 1}, {2, not_a_number}, Status::non_finite},
      {{1, 0, 0, 1}, {-infinity, 6}, Status::non_finite}};
  for (const auto& [bad_values, bad_b, status] : kinds) {
    for (const auto& [batch, bad] :
         {std::pair(1, 0), {3, 0}, {3, 1}, {70, 0}, {70, 41}, {70, 69}}) {
      Reals values;
      Reals b;
      Reals wanted;
      for (int k = 0; k < batch; ++k) {
        const double scale = k % 2 + 1;
        for (const double value : k == bad ? bad_values : Reals{scale, 0, 0, scale})
          values.push_back(value);
        for (const double value : k == bad ? bad_b : Reals{2, 6}) b.push_back(value);
        for (const double value : {2, 6}) wanted.push_back(k == bad ? not_a_number : value / scale);
      }
      solve_each_way(space(), full(2), values, b,
                     [&, bad = bad, status = status](const Report& report, const Reals& x) {
                       EXPECT_TRUE(near(x, wanted));
                       EXPECT_EQ(report.status(bad), status);
                       EXPECT_EQ(report.count(Status::solved), report.size() - 1);
                       EXPECT_EQ(report.statuses().get()(bad), status);
                     });
    }
  }
}

TEST_P(SparseRescue, FactorNamesTheBadSystemsItself) {
  const Reals values{1, 2, 2, 4, 4, 1, 1, 3, 1, 0, not_a_number, 1};
  const Report report = Solver<double>(full(2).pattern()).factor(space(), rows_in(values, 4));
  EXPECT_EQ(
      testing::PrintToString(report),
      "3 systems: 1 solved, 1 singular (system 0), 1 non_finite (system 2); 1 factored by KLU");
}

TEST_P(SparseRescue, AnEmptyRowOrPatternIsSingular) {
  Reals x(2);
  EXPECT_EQ(Solver<double>(Pattern::from_coo(2, Ints{0, 0}, Ints{0, 1}))
                .factor_solve(space(), Reals{1, 2}, Reals{1, 0}, x)
                .status(0),
            Status::singular);
  EXPECT_EQ(Solver<double>(Pattern::from_coo(2, Ints{}, Ints{}))
                .factor_solve(space(), Reals{}, Reals{1, 0}, x)
                .status(0),
            Status::singular);
}

TEST_P(SparseRescue, ExtremeScalesAreSolvedOrRefused) {
  using Values = std::vector<std::complex<float>>;
  Solver<std::complex<float>> solver(full(1).pattern());
  Values x(1);
  for (const float scale : {1.0F, 1e30F, 1e-30F}) {
    EXPECT_TRUE(solver.factor_solve(space(), Values{{0, scale}}, Values{{0, 2 * scale}}, x).ok());
    EXPECT_NEAR(x[0].real(), 2, 1e-6);
  }
  for (const float scale : {1e30F, 1e-30F}) {
    EXPECT_EQ(solver.factor_solve(space(), Values{scale}, Values{1 / scale}, x).status(0),
              Status::inaccurate);
  }
}

/// Gives both diagonal elements of every `step`-th 2 x 2 system this size.
Systems<double> with_small_diagonals(Index batch, Index step, double size) {
  Systems<double> systems(full(2), batch, 3);
  for (Index k = 1; k < batch; k += step) {
    systems.value(k, 0) = systems.value(k, 3) = size;
    systems.value(k, 1) = systems.value(k, 2) = 1.1 + 0.001 * static_cast<double>(k);
  }
  return systems;
}

TEST_P(SparseRescue, ModerateGrowthIsRefinedAway) {
  Systems<double> systems = with_small_diagonals(200, 4, 1.3e-7);
  Solver<double> solver(systems.places.pattern());
  const Report fused =
      solver.factor_solve(space(), systems.values_in(), systems.b_in(), systems.x_out());
  ASSERT_TRUE(solver.factor(space(), systems.values_in()).ok());
  EXPECT_TRUE(systems.are_solved(fused));
  const Report stored = solver.solve(space(), systems.b_in(), systems.x_out(), Op::transpose);
  EXPECT_TRUE(systems.are_solved(stored, Op::transpose));
  for (const Report& report : {fused, stored}) {
    EXPECT_EQ(report.refined(), 50);
    EXPECT_EQ(report.repivoted() + report.factored_by_klu(), 0);
  }
}

TEST_P(SparseRescue, LargeMultipliersAreRefinedUntilEachRowHoldsByItself) {
  // The multiplier is 1e10, and the third unknown makes any residual of the others look small.
  const Reals values{4, 1, 1, 3, 1, 1e-10, 1.1, 1.3, 1e-10, 1};
  Solver<double> solver(block_and_one(2).pattern());
  Reals x(6);
  const Report report = solver.factor_solve(
      space(), rows_in(values, 5), Reals{0.7e-10 + 0.33, 0.91 + 0.3e-10, 1e12}, rows_out(x, 3));
  EXPECT_EQ(testing::PrintToString(report), "2 systems: 2 solved; 1 refined");
  EXPECT_TRUE(near(row(x, 1, 3), {0.7, 0.3, 1e12}, 1e-11));
}

TEST_P(SparseRescue, PivotsThatRefinementMakesGoodAreNotFailedByTheProbe) {
  Systems<double> systems(network(200, 8), 200, 1);
  for (Index k = 1; k < systems.batch; ++k) {
    for (Index e = 0; e < systems.places.entries(); e += 3)
      systems.value(k, e) *= std::pow(1e8, std::sin(static_cast<double>(k * e)));
  }
  const Report report = solve_with(space(), systems, {});
  EXPECT_TRUE(systems.are_solved(report));
  EXPECT_GT(report.refined(), 150);
  EXPECT_LT(report.repivoted(), 15);  // over 40 with an unrefined probe
}

TEST_P(SparseRescue, ALooseToleranceSavesTheRefinementAndReportsTheTrueError) {
  Systems<double> systems = with_small_diagonals(2, 4, 1.3e-7);
  Solver<double> solver(systems.places.pattern(), {Method::batched, 1e-6});
  const Report report =
      solver.factor_solve(space(), systems.values_in(), systems.b_in(), systems.x_out());
  EXPECT_TRUE(report.ok());
  EXPECT_EQ(report.refined(), 0);
  EXPECT_GT(report.backward_error(1), 1e-12);
  EXPECT_NEAR(report.backward_error(1) / systems.backward_error(1, Op::none), 1, 1e-3);
}

TEST_P(SparseRescue, ManyFailuresAreBatchedAgain) {
  Systems<double> systems = with_small_diagonals(300, 3, 0);
  Solver<double> solver(systems.places.pattern());
  for (int call = 0; call < 8; ++call) {
    const Report report =
        solver.factor_solve(space(), systems.values_in(), systems.b_in(), systems.x_out());
    EXPECT_TRUE(systems.are_solved(report));
    EXPECT_LE(report.repivoted(), 100);
    EXPECT_EQ(report.factored_by_klu(), 0);
    if (call == 0) {
      EXPECT_EQ(report.repivoted(), 100);
    }
  }
  EXPECT_EQ(solver.factor(space(), systems.values_in()).factored_by_klu(), 0);
  const Report report = solver.solve(space(), systems.b_in(), systems.x_out());
  EXPECT_TRUE(systems.are_solved(report));
  EXPECT_EQ(report.repivoted(), 0);
}

TEST_P(SparseRescue, RescuePivotsPersist) {
  Solver<double> solver(full(2).pattern());
  Reals x(2);
  ASSERT_TRUE(solver.factor_solve(space(), Reals{4, 1, 1, 3}, Reals{1, 5}, x).ok());
  for (const Index repivoted : {1, 0, 0}) {
    EXPECT_EQ(solver.factor_solve(space(), Reals{0, 1, 1, 0}, Reals{1, 5}, x).repivoted(),
              repivoted);
    EXPECT_TRUE(near(x, {5, 1}));
  }
}

/// Each system is another permutation of a heavy diagonal, so no pivots suit two of them.
TEST_P(SparseRescue, SystemsThatEachNeedTheirOwnPivotsGoToKlu) {
  constexpr int n = 7;
  Systems<double> systems(full(n), 60, 2);
  std::fill(systems.values.begin(), systems.values.end(), 0);
  std::mt19937 random(1);
  Ints order = counting(n);
  for (Index k = 0; k < systems.batch; ++k) {
    std::shuffle(order.begin(), order.end(), random);
    for (int i = 0; i < n; ++i) systems.value(k, i * n + order[i]) = 1 + i;
  }
  Solver<double> solver(systems.places.pattern());
  systems.x = systems.b;
  const Report in_place =
      solver.factor_solve(space(), systems.values_in(), systems.x_out(), systems.x_out());
  EXPECT_TRUE(systems.are_solved(in_place));
  EXPECT_GT(in_place.factored_by_klu(), 50);

  ASSERT_TRUE(solver.factor(space(), systems.values_in()).ok());
  for (const Op op : {Op::none, Op::transpose}) {
    EXPECT_TRUE(systems.are_solved(solver.solve(space(), systems.b_in(), systems.x_out(), op), op));
    EXPECT_EQ(solver.solve(space(), systems.b_in(), systems.x_out(), op).factored_by_klu(), 0);
  }
}

}  // namespace
