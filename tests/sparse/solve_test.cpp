#include "sparse/systems.hpp"

namespace {

TEST_ON_EACH_SPACE(SparseSolve);

/// Fused and stored, for each operator, beside KLU. None of these systems needs a rescue, which
/// would hide a fault of the kernel.
template <class T>
void compare_with_klu(Space space, const Places& places, Index batch, Index rhs) {
  SCOPED_TRACE(testing::Message() << "n " << places.n << ", batch " << batch << ", rhs " << rhs
                                  << ", " << sizeof(T) << " bytes");
  Systems<T> systems(places, batch, rhs);
  Solver<T> solver(places.pattern(), {Method::batched});
  Solver<T> klu(places.pattern(), {Method::klu});
  const auto expect_as_klu = [&](const Report& report, Op op) {
    EXPECT_TRUE(systems.are_solved(report, op));
    EXPECT_EQ(report.method(), Method::batched);
    EXPECT_EQ(report.refined() + report.repivoted() + report.factored_by_klu(), 0) << report;
    const std::vector<T> found = systems.x;
    const Report reference = klu.solve(space, systems.b_in(), systems.x_out(), op);
    EXPECT_TRUE(systems.are_solved(reference, op));
    EXPECT_EQ(reference.method(), Method::klu);
    EXPECT_LT(systems.distance(found), systems.tolerance);
    systems.x.assign(found.size(), T{});
  };
  EXPECT_EQ(klu.factor(space, systems.values_in()).factored_by_klu(), batch);
  expect_as_klu(solver.factor_solve(space, systems.values_in(), systems.b_in(), systems.x_out()),
                Op::none);
  const Report factored = solver.factor(space, systems.values_in());
  EXPECT_TRUE(factored.ok() && factored.factored_by_klu() == 0) << factored;
  for (const Op op : {Op::none, Op::transpose, Op::adjoint})
    expect_as_klu(solver.solve(space, systems.b_in(), systems.x_out(), op), op);
}

template <class T>
void compare_all_shapes(Space space) {
  compare_with_klu<T>(space, full(1), 70, 2);
  compare_with_klu<T>(space, full(3), 300, 3);
  compare_with_klu<T>(space, full(23), 37, 1);
  compare_with_klu<T>(space, network(40, 0), 35, 9);
  for (const Index batch : {1, 3, 7, 19}) compare_with_klu<T>(space, network(90, 14), batch, 2);
}

TEST_P(SparseSolve, FloatAgreesWithKlu) { compare_all_shapes<float>(space()); }
TEST_P(SparseSolve, DoubleAgreesWithKlu) { compare_all_shapes<double>(space()); }
TEST_P(SparseSolve, ComplexFloatAgreesWithKlu) { compare_all_shapes<std::complex<float>>(space()); }
TEST_P(SparseSolve, ComplexDoubleAgreesWithKlu) { compare_all_shapes<Complex>(space()); }

TEST_P(SparseSolve, SystemsTooLargeForTheChipAgreeWithKlu) {
  compare_with_klu<Complex>(space(), network(2500, 21), 2, 3);
}

TEST_P(SparseSolve, ALoneSystemAgreesWithKluWhetherOrNotItsColumnsFitTheCache) {
  for (const int n : {90, 2500}) compare_with_klu<Complex>(space(), network(n, 21), 1, 7);
}

TEST_P(SparseSolve, BatchesEqualSingleSolvesOnEveryRun) {
  const Places places = network(6, 0);
  for (const Index batch : {1, 33, 10000}) {
    for (const Index rhs : {1, 5, 7}) {
      Systems<double> systems(places, batch, rhs);
      Solver<double> solver(places.pattern());
      const auto solve = [&] {
        EXPECT_TRUE(
            solver.factor_solve(space(), systems.values_in(), systems.b_in(), systems.x_out())
                .ok());
        return systems.x;
      };
      const Reals first = solve();
      EXPECT_EQ(solve(), first);

      const Index length = places.n * rhs;
      for (Index k = batch - 1; k >= 0; k -= 1 + batch / 40) {
        Reals alone(length);
        ASSERT_TRUE(solver
                        .factor_solve(space(), wherry::in(&systems.value(k, 0), places.entries()),
                                      wherry::in(&systems.b[k * length], 1, places.n, rhs),
                                      wherry::inout(alone.data(), 1, places.n, rhs))
                        .ok());
        EXPECT_TRUE(near(row(first, k, length), alone));
      }
    }
  }
}

TEST_P(SparseSolve, AZeroDiagonalIsNoObstacle) {
  Solver<double> solver(Pattern::from_coo(2, Ints{0, 1}, Ints{1, 0}));
  Reals x(2);
  EXPECT_TRUE(solver.factor_solve(space(), Reals{4, 5}, Reals{8, 15}, x).ok());
  EXPECT_TRUE(near(x, {3, 2}));
}

TEST_P(SparseSolve, DuplicatesAddAlsoAfterRefactoring) {
  Solver<double> solver(Pattern::from_coo(2, Ints{0, 0, 1, 1}, Ints{0, 0, 0, 1}));
  for (const Reals& values : {Reals{1, 3, 2, 5}, Reals{-6, 10, 2, 5}}) {
    Reals x(2);
    EXPECT_TRUE(solver.factor(space(), values).ok());
    const Report report = solver.solve(space(), Reals{4, 12}, x);
    EXPECT_TRUE(report.ok() && report.factored_by_klu() == 0) << report;
    EXPECT_TRUE(near(x, {1, 2}));
  }
}

TEST_P(SparseSolve, TransposeAndAdjointDiffer) {
  using Values = std::vector<Complex>;
  const Complex i(0, 1);
  Solver<Complex> solver(Pattern::from_coo(2, Ints{0, 0, 1}, Ints{0, 1, 1}));
  ASSERT_TRUE(solver.factor(space(), Values{i, 1, 2}).ok());
  Values x(2);
  EXPECT_TRUE(solver.solve(space(), Values{i, 3}, x, Op::transpose).ok());
  EXPECT_EQ(x, (Values{1, 1}));
  EXPECT_TRUE(solver.solve(space(), Values{i, 3}, x, Op::adjoint).ok());
  EXPECT_EQ(x, (Values{-1, 2}));
}

TEST_P(SparseSolve, ABatchOfOneIsShared) {
  Solver<double> solver(full(2).pattern());
  const Reals many_b{5, 4, 10, 8, 15, 12};
  Reals x(6);
  EXPECT_TRUE(
      solver.factor_solve(space(), Reals{4, 1, 1, 3}, rows_in(many_b, 2), rows_out(x, 2)).ok());
  EXPECT_TRUE(near(x, {1, 1, 2, 2, 3, 3}));

  ASSERT_TRUE(solver.factor(space(), Reals{8, 2, 2, 6}).ok());
  EXPECT_TRUE(solver.solve(space(), rows_in(many_b, 2), rows_out(x, 2)).ok());
  EXPECT_TRUE(near(x, {0.5, 0.5, 1, 1, 1.5, 1.5}));

  const Reals many_values{4, 1, 1, 3, 5, 0, 0, 2, 1, 0, 0, 1};
  EXPECT_TRUE(
      solver.factor_solve(space(), rows_in(many_values, 4), Reals{5, 4}, rows_out(x, 2)).ok());
  EXPECT_TRUE(near(x, {1, 1, 1, 2, 5, 4}));
}

TEST_P(SparseSolve, KeptFactorsOutliveTheValuesAndOtherCalls) {
  Solver<double> solver(full(2).pattern());
  Reals values{4, 1, 1, 3};
  ASSERT_TRUE(solver.factor(space(), values).ok());
  values = {0, 1, 1, 0};
  Reals x(2);
  EXPECT_TRUE(solver.factor_solve(space(), values, Reals{5, 4}, x).ok());
  EXPECT_TRUE(near(x, {4, 5}));
  for (const Space other : wherry::available_spaces()) {
    EXPECT_TRUE(solver.solve(other, Reals{5, 4}, x).ok());
    EXPECT_TRUE(near(x, {1, 1}));
  }
}

TEST_P(SparseSolve, AMaskLeavesInactiveSystemsUntouched) {
  Solver<double> solver(full(1).pattern());
  const Reals values{2, 0, 4};
  const std::vector<char> active{1, 0, 1};
  Reals x(3, -1);
  const Report report =
      solver.factor_solve(space(), rows_in(values, 1), Reals{8}, rows_out(x, 1), active);
  EXPECT_TRUE(report.ok());
  EXPECT_EQ(report.status(1), Status::inactive);
  EXPECT_EQ(x, (Reals{4, -1, 2}));

  ASSERT_TRUE(solver.factor(space(), rows_in(values, 1), active).ok());
  EXPECT_TRUE(throws([&] { return solver.solve(space(), Reals{8}, rows_out(x, 1)); },
                     {"no factors for system 1"}));
  const Reals later{100, 8, 100};
  ASSERT_TRUE(solver.factor(space(), rows_in(later, 1), Ints{0, 256, 0}).ok());
  EXPECT_TRUE(solver.solve(space(), Reals{16}, rows_out(x, 1)).ok());
  EXPECT_EQ(x, (Reals{8, 2, 4}));
  EXPECT_TRUE(solver.solve(space(), Reals{0}, rows_out(x, 1), Op::none, Ints(3)).ok());
  EXPECT_EQ(x, (Reals{8, 2, 4}));
}

TEST_P(SparseSolve, NothingToSolveSucceedsAndCopiesNothing) {
  Solver<double> solver(full(2).pattern());
  Reals none;
  EXPECT_EQ(solver.factor_solve(space(), rows_in(none, 4), Reals{1, 2}, rows_out(none, 2)).size(),
            0);
  EXPECT_TRUE(solver.factor(space(), rows_in(none, 4)).ok());
  EXPECT_TRUE(solver.solve(space(), rows_in(none, 2), rows_out(none, 2)).ok());
  Solver<double> empty(full(0).pattern());
  EXPECT_EQ(empty.factor_solve(space(), none, Reals{}, none).status(0), Status::solved);
  EXPECT_EQ(moved(), Moved(0, 0));
}

/// The loss is the real part of Σ w x, whose derivative along a real change is Re(bar * change)
/// with the transpose. With the adjoint and conjugated weights, bar is the conjugate of that.
TEST_P(SparseSolve, GradientsMatchFiniteDifferences) {
  const Places places = network(12, 0);
  Systems<Complex> systems(places, 3, 2);
  std::vector<Complex> weights(systems.b.rbegin(), systems.b.rend());
  Solver<Complex> solver(places.pattern());
  const auto loss = [&] {
    EXPECT_TRUE(
        solver.factor_solve(space(), systems.values_in(), systems.b_in(), systems.x_out()).ok());
    return std::inner_product(weights.begin(), weights.end(), systems.x.begin(), Complex{});
  };
  const auto slope = [&](Complex& input) {
    const Complex given = std::exchange(input, input + 1e-5);
    const Complex above = loss();
    input = given - 1e-5;
    const Complex below = loss();
    input = given;
    return (above - below) / 2e-5;
  };
  std::vector<Complex> of_values(systems.values.size());
  std::vector<Complex> of_b(systems.b.size());
  std::transform(systems.values.begin(), systems.values.end(), of_values.begin(), slope);
  std::transform(systems.b.begin(), systems.b.end(), of_b.begin(), slope);

  loss();
  ASSERT_TRUE(solver.factor(space(), systems.values_in()).ok());
  for (const Op op : {Op::transpose, Op::adjoint}) {
    const auto seen = [op](Complex z) { return op == Op::adjoint ? std::conj(z) : z; };
    std::vector<Complex> values_bar(of_values.size());
    std::vector<Complex> b_bar(weights.size());
    std::transform(weights.begin(), weights.end(), b_bar.begin(), seen);
    const auto in_place = wherry::inout(b_bar.data(), 3, places.n, 2);
    ASSERT_TRUE(solver
                    .gradient(space(), systems.x_out(), in_place,
                              wherry::inout(values_bar.data(), 3, places.entries()), in_place, op)
                    .ok());
    for (std::size_t k = 0; k < of_values.size(); ++k)
      EXPECT_LT(std::abs(seen(values_bar[k]) - of_values[k]), 1e-9) << k;
    for (std::size_t k = 0; k < of_b.size(); ++k)
      EXPECT_LT(std::abs(seen(b_bar[k]) - of_b[k]), 1e-9) << k;
  }
}

TEST_P(SparseSolve, ARealGradientIsTheOuterProduct) {
  using Floats = std::vector<float>;
  Solver<float> solver(Pattern::from_coo(2, Ints{0, 0, 1}, Ints{0, 1, 1}));
  ASSERT_TRUE(solver.factor(space(), Floats{2, 4, 8}).ok());
  Floats values_bar(3);
  Floats b_bar(2);
  ASSERT_TRUE(solver.gradient(space(), Floats{3, 5}, Floats{2, 20}, values_bar, b_bar).ok());
  EXPECT_EQ(b_bar, (Floats{1, 2}));
  EXPECT_EQ(values_bar, (Floats{-3, -5, -10}));
}

}  // namespace
