// Where the solver's arrays may lie, and what it refuses.

#include "device/backend.hpp"
#include "sparse/meshes.hpp"

namespace {

using wherry::AccessError;
using wherry::Array;
using wherry::ShapeError;

TEST_ON_EACH_SPACE(SparseData);
TEST_ON_EACH_DEVICE(SparseOnDevice);
using SparseInput = Clean;

/// The members of a KokkosSparse::CrsMatrix that a Pattern reads.
struct Crs {
  struct {
    Kokkos::View<const std::size_t*> row_map;
    Kokkos::View<int*> entries;
  } graph;
  int columns;

  int numRows() const { return graph.row_map.extent_int(0) - 1; }
  int numCols() const { return columns; }
};

template <class T>
Kokkos::View<T*> on_device(std::vector<T> list) {
  const Kokkos::View<T*> view("list", list.size());
  Kokkos::deep_copy(view, HostView<T*>(list.data(), list.size()));
  return view;
}

TEST_P(SparseData, EveryFormatAndIndexTypeGivesOneAnswer) {
  // [[2, 1], [0, 4]], unsorted
  const std::vector<std::int64_t> starts{0, 2, 3};
  const Crs matrix{{on_device<std::size_t>({0, 2, 3}), on_device<int>({1, 0, 1})}, 2};
  const std::pair<Pattern, Reals> forms[] = {
      {Pattern::from_coo(2, std::vector<unsigned>{1, 0, 0}, on_device<long>({1, 1, 0})), {4, 1, 2}},
      {Pattern::from_csr(2, starts, Ints{1, 0, 1}), {1, 2, 4}},
      {Pattern::from_csc(2, Ints{0, 1, 3}, Ints{0, 1, 0}), {2, 4, 1}},
      {Pattern(matrix), {1, 2, 4}}};
  for (const auto& [pattern, values] : forms) {
    EXPECT_EQ(std::pair(pattern.size(), pattern.entries()), std::pair(Index{2}, Index{3}));
    Reals x(2);
    EXPECT_TRUE(Solver<double>(pattern).factor_solve(space(), values, Reals{4, 8}, x).ok());
    EXPECT_TRUE(near(x, {1, 2}));
  }
}

TEST_P(SparseData, AnyLayoutAndPlaceWillDo) {
  Systems<double> systems(network(20, 9), 11, 3);
  Solver<double> solver(systems.places.pattern());
  ASSERT_TRUE(systems.are_solved(
      solver.factor_solve(space(), systems.values_in(), systems.b_in(), systems.x_out())));

  const Array<double**, Kokkos::LayoutLeft> values("values", systems.values_in());
  const HostView<double***, Kokkos::LayoutLeft> wide_b("b", 11, 20, 6);
  const auto b = Kokkos::subview(wide_b, Kokkos::ALL, Kokkos::ALL, std::pair(2, 5));
  Kokkos::deep_copy(b, HostView<double***>(systems.b.data(), 11, 20, 3));
  const DeviceView<double***> wide_x("x", 11, 21, 3);
  const auto x = Kokkos::subview(wide_x, Kokkos::ALL, std::pair(0, 20), Kokkos::ALL);
  const Reals b_before = memory_of(wide_b);

  EXPECT_TRUE(solver.factor_solve(space(), values, b, x).ok());
  EXPECT_LT(systems.distance(memory_of(wherry::get(wherry::In<double***>(x)))), 1e-14);
  EXPECT_EQ(memory_of(wide_b), b_before);
  EXPECT_EQ(memory_of(values.get()).front(), systems.values.front());
  for (int k = 0; k < 11; ++k) EXPECT_EQ(wherry::get(wide_x)(k, 20, 1), 0);
}

TEST_P(SparseData, ComplexDataNeedNotBeAlignedToSixteenBytes) {
  const DeviceView<double*> parts = counted(DeviceView<double*>("parts", 7));
  auto* const numbers = reinterpret_cast<Complex*>(parts.data() + 1);
  Solver<Complex> solver(full(1).pattern());
  EXPECT_TRUE(solver
                  .factor_solve(space(), wherry::in(numbers, 1), wherry::in(numbers + 1, 1),
                                wherry::inout(numbers + 2, 1))
                  .ok());
  EXPECT_TRUE(near(memory_of(parts), {0, 1, 2, 3, 4, 2.2, -0.4}));
}

TEST_P(SparseData, AnArrayCanBeSolvedInPlace) {
  Systems<double> systems(network(20, 9), 5, 10);
  const Array<double***> both("both", systems.b_in());
  Solver<double> solver(systems.places.pattern());
  const Report report = solver.factor_solve(space(), systems.values_in(), both, both);
  systems.x = memory_of(both.get());
  EXPECT_TRUE(systems.are_solved(report));
}

TEST_F(SparseInput, InstancesAndTheDefaultSpaceSayWhere) {
  Solver<double> solver(full(1).pattern());
  Reals x(1);
  EXPECT_TRUE(solver.factor_solve(Kokkos::DefaultExecutionSpace{}, Reals{2}, Reals{4}, x).ok());
  EXPECT_EQ(moved().first > 0, has_device);
  EXPECT_TRUE(solver.factor_solve(HostExec{}, Reals{2}, Reals{6}, x).ok());
  EXPECT_TRUE(solver.factor_solve(Space::automatic, Reals{2}, Reals{8}, x).ok());
  EXPECT_EQ(moved(), Moved(0, 0));
  wherry::set_default_space(Space::emulated);
  EXPECT_TRUE(solver.factor_solve(Reals{2}, Reals{10}, x).ok());
  EXPECT_GT(moved().first, 0);
  EXPECT_EQ(x[0], 5);
}

TEST_P(SparseOnDevice, TrackedDataStaysAndOnlyVerdictsComeBack) {
  Systems<double> systems(network(20, 0), 50, 1);
  const Array<double**> values("values", systems.values_in());
  const Array<double***> b("b", systems.b_in());
  const Array<double***> x("x", 50, 20, 1);
  Solver<double> solver(systems.places.pattern());
  ASSERT_TRUE(solver.factor_solve(space(), values, b, x).ok());
  moved();
  const wherry::MismatchScope strict(wherry::Mismatch::error);
  EXPECT_TRUE(solver.factor(space(), values).ok());
  EXPECT_TRUE(solver.solve(space(), b, x).ok());
  EXPECT_EQ(moved(), Moved(0, sizeof(float) * 2 * 50));
  EXPECT_TRUE(
      throws<wherry::MismatchError>([&] { return solver.solve(space(), b, systems.x_out()); },
                                    {"wherry::sparse::solve", "HostSpace"}));
}

TEST_P(SparseOnDevice, ABatchLargerThanTheDeviceRunsInChunks) {
  Systems<double> systems(network(20, 0), 2000, 2);
  std::fill_n(&systems.value(1234, 0), systems.places.entries(), 0);
  const auto expect_all_but_one = [&](const Report& report, Op op) {
    EXPECT_EQ(report.status(1234), Status::singular);
    EXPECT_EQ(report.count(Status::solved), 1999);
    EXPECT_EQ(report.factored_by_klu(), 1);
    for (Index k = 0; k < systems.batch; k += 3)
      ASSERT_LT(systems.backward_error(k, op), 1e-12) << k;
    EXPECT_TRUE(std::isnan(systems.x[Index{1234} * 40]));
  };
  wherry::set_device_memory_limit(400 << 10);
  Solver<double> solver(systems.places.pattern());
  expect_all_but_one(
      solver.factor_solve(space(), systems.values_in(), systems.b_in(), systems.x_out()), Op::none);

  const Array<double**> values("values", systems.values_in());
  const Array<double***> x("x", systems.b_in());
  EXPECT_EQ(solver.factor(space(), values).count(Status::singular), 1);
  const Report report = solver.solve(space(), x, x, Op::transpose);
  systems.x = memory_of(x.get());
  expect_all_but_one(report, Op::transpose);
}

TEST_P(SparseOnDevice, MoreMemoryNeverHurts) {
  Systems<double> systems(network(200, 0), 32, 1);
  for (Index limit = 400000; limit < 2000000; limit += limit / 8) {
    wherry::set_device_memory_limit(limit);
    Solver<double> solver(systems.places.pattern());
    EXPECT_TRUE(solver.factor(space(), systems.values_in()).ok());
    EXPECT_TRUE(solver.solve(space(), systems.b_in(), systems.x_out()).ok());
  }
}

TEST_P(SparseOnDevice, AFailedFactorLeavesNoOldFactors) {
  Solver<double> solver(full(2).pattern());
  ASSERT_TRUE(solver.factor(HostExec{}, Reals{4, 1, 1, 3}).ok());
  wherry::set_device_memory_limit(8);
  EXPECT_TRUE(throws<wherry::OutOfMemory>(
      [&] {
        return solver.factor(space(), Reals{8, 2, 2, 6});
      },
      {}));
  Reals x(2);
  EXPECT_TRUE(throws([&] { return solver.solve(HostExec{}, x, x); }, {"no factors for system 0"}));
}

TEST_P(SparseOnDevice, ASolverSurvivesEachFailedAllocation) {
  static int fuse = 0;
  const Reals values{4, 1, 1, 3, 0, 1, 1, 0, 1, 2, 2, 4};
  const Reals b{5, 4};
  int failures = 0;
  for (bool has_failed = true; has_failed; ++failures) {
    Solver<double> solver(full(2).pattern());
    Reals x(6);
    const auto solve = [&] {
      EXPECT_EQ(solver.factor(space(), rows_in(values, 4)).count(Status::solved), 2);
      EXPECT_EQ(solver.solve(space(), b, rows_out(x, 2)).count(Status::solved), 2);
      EXPECT_TRUE(near(x, {1, 1, 4, 5, not_a_number, not_a_number}));
    };
    wherry::release_cached_memory();
    fuse = failures;
    wherry::detail::fail_allocations_when([] { return --fuse < 0; });
    has_failed = throws<wherry::OutOfMemory>(solve, {"memory"});
    wherry::detail::fail_allocations_when(nullptr);
    solve();
  }
  EXPECT_GT(failures, 3);
}

TEST_F(SparseInput, BadIndicesAreNamed) {
  const auto coo = [](Index n, const Ints& rows, const Ints& columns) {
    return [=] { Pattern::from_coo(n, rows, columns); };
  };
  const auto csr = [](const Ints& starts, const Ints& columns) {
    return [=] { Pattern::from_csr(2, starts, columns); };
  };
  EXPECT_TRUE(throws<ShapeError>(coo(2, {0, 1}, {0, 2}),
                                 {"entry 1 is at (1, 2)", "2 x 2", "data_test.cpp"}));
  EXPECT_TRUE(throws<ShapeError>(coo(2, {-1}, {0}), {"entry 0 is at (-1, 0)"}));
  EXPECT_TRUE(throws<ShapeError>(coo(2, {0, 1}, {0}), {"2 row indices but 1 column"}));
  EXPECT_TRUE(throws<ShapeError>(coo(-2, {}, {}), {"size -2"}));
  EXPECT_TRUE(throws<ShapeError>(csr({0, 1}, {0}), {"one more row start", "there are 2"}));
  EXPECT_TRUE(throws<ShapeError>(csr({1, 2, 3}, {1, 2}), {"begin at 1"}));
  EXPECT_TRUE(throws<ShapeError>(csr({0, 5, 2}, {0, 1}), {"row 1 starts at 5 but ends at 2"}));
  EXPECT_TRUE(throws<ShapeError>(csr({0, 1, 3}, {0, 1}), {"end at 3", "number 2"}));
  EXPECT_TRUE(throws<ShapeError>(
      [] {
        Pattern::from_csc(2, Ints{0, 1, 2}, Ints{0, 7});
      },
      {"entry 1 is at (7, 1)"}));
  const Crs oblong{{on_device<std::size_t>({0, 0}), on_device<int>({})}, 2};
  EXPECT_TRUE(throws<ShapeError>([&] { return Pattern(oblong); }, {"1 x 2", "square"}));
}

TEST_P(SparseData, BadArgumentsAreNamedBeforeAnythingIsWritten) {
  Solver<double> solver(full(2).pattern());
  const Reals values{4, 1, 1, 3, 4, 1, 1, 3};
  const Reals b(6, 1);
  Reals x(6, -1);
  const auto two = wherry::inout(x.data(), 2, 2);
  const auto fused = [&](const auto& a, const auto& given, const auto& result) {
    return [&solver, a, given, result] { return solver.factor_solve(space(), a, given, result); };
  };
  const auto both = rows_in(values, 4);
  const auto one_b = wherry::in(b.data(), 2);
  EXPECT_TRUE(throws([&] { return solver.solve(space(), one_b, two); }, {"Call factor first"}));
  EXPECT_TRUE(
      throws<ShapeError>(fused(values, one_b, two), {"values (of shape (8))", "(batch, 4)"}));
  EXPECT_TRUE(
      throws<ShapeError>(fused(both, rows_in(b, 3), two), {"b (of shape (2, 3))", "(1, n, rhs)"}));
  EXPECT_TRUE(
      throws<ShapeError>(fused(both, rows_in(b, 2), two), {"batch of 3", "x (of shape (2, 2))"}));
  EXPECT_TRUE(throws<ShapeError>(fused(both, one_b, rows_out(x, 2)), {"(2, 4)", "(3, 2)"}));
  EXPECT_TRUE(
      throws<ShapeError>(fused(both, wherry::in(b.data(), 1, 2, 3), two), {"3 right-hand sides"}));
  EXPECT_TRUE(
      throws<AccessError>(fused(both, wherry::in(x.data() + 1, 2, 2), two), {"overlaps b"}));
  EXPECT_TRUE(throws<AccessError>(fused(wherry::in(x.data(), 4), one_b, two), {"overlaps values"}));
  EXPECT_TRUE(
      throws<ShapeError>([&] { return solver.factor_solve(space(), both, one_b, two, Ints(3)); },
                         {"active (of shape (3))", "batch of 2"}));

  const Report factored = solver.factor(space(), both);
  EXPECT_TRUE(throws<ShapeError>([&] { return factored.status(2); }, {"2 systems", "system 2"}));
  EXPECT_TRUE(throws<ShapeError>([&] { return solver.factor(space(), b); }, {"(6)"}));
  Reals values_bar(4);
  EXPECT_TRUE(throws<ShapeError>(
      [&] { return solver.gradient(space(), wherry::in(b.data(), 2, 2), one_b, values_bar, two); },
      {"values_bar (of shape (4))"}));
  EXPECT_EQ(x, Reals(6, -1));
  EXPECT_TRUE(solver.solve(space(), Reals{5, 4}, two).ok());
  EXPECT_TRUE(near(x, {1, 1, 1, 1, -1, -1}));
}

TEST_F(SparseInput, ABadToleranceIsRefused) {
  for (const double tolerance : {0.0, -1.0, 1.0, not_a_number}) {
    EXPECT_TRUE(throws(
        [&] {
          Solver<double>(full(1).pattern(), {Method::automatic, tolerance});
        },
        {"between 0 and 1"}));
  }
}

TEST_F(SparseInput, FactorsTooLargeForAPlanAreLeftToKlu) {
  constexpr int side = 28;
  Places cube{side * side * side, {}, {}};
  for (int i = 0; i < cube.n; ++i) {
    for (const int step : {0, 1, side, side * side}) {
      cube.add(i, (i + step) % cube.n);
      cube.add((i + step) % cube.n, i);
    }
  }
  EXPECT_TRUE(throws([&] { Solver<double>(cube.pattern(), {Method::batched}); }, {"too large"}));
  const Reals none;
  EXPECT_EQ(Solver<double>(cube.pattern(), {Method::direct})
                .factor(rows_in(none, cube.entries()))
                .method(),
            Method::klu);
}

TEST_F(SparseInput, ACostlyPlanWaitsForEnoughSystems) {
  const Space space = wherry::available_spaces()[0];
  Systems<double> one = poisson(72);
  EXPECT_EQ(solve_with(space, one, {Method::direct}).method(), Method::klu);

  Systems<double> many = poisson(72, 16);
  Solver<double> solver(many.places.pattern(), {Method::direct});
  const auto method = [&] {
    const Report report = solver.factor_solve(space, many.values_in(), many.b_in(), many.x_out());
    EXPECT_TRUE(report.ok());
    return report.method();
  };
  EXPECT_EQ(method(), Method::klu);
  if (space == Space::serial) {  // more threads would wait for more systems
    EXPECT_EQ(method(), Method::batched);
  }
}

TEST_F(SparseInput, IterationNeedsKokkosKernels) {
  const auto make = [] { Solver<double>(full(1).pattern(), {Method::gmres}); };
  EXPECT_EQ(static_cast<bool>(throws(make, {"without Kokkos Kernels"})),
            !wherry::detail::config::has_kokkos_kernels);
}

}  // namespace
