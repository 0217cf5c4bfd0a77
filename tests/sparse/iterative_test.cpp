// The iterative methods: what they solve, and what they refuse to call solved.

#include <future>

#include "sparse/meshes.hpp"

namespace {

using wherry::sparse::Options;
using wherry::sparse::Preconditioner;

TEST_ON_EACH_SPACE(SparseIterative);

constexpr Method krylov_methods[] = {Method::cg, Method::bicgstab, Method::gmres};

Options with(Method method, Preconditioner preconditioner = Preconditioner::automatic) {
  Options options{method};
  options.preconditioner = preconditioner;
  return options;
}

/// CG gets a Hermitian matrix, and the others one with duplicates and a lopsided pattern.
template <class T>
void try_each_pairing(Space space, T link) {
  using Real = decltype(std::abs(link));
  const T mirrored = std::norm(link) / link;
  for (const Method method : krylov_methods) {
    Systems<T> systems = method == Method::cg
                             ? stencil<T>(mesh(13, 2), Real{4.5}, link, mirrored, 2, 2)
                             : Systems<T>(network(150, 8), 2, 2);
    ASSERT_TRUE(systems.are_solved(solve_with(space, systems, {Method::klu})));
    const std::vector<T> reference = systems.x;
    for (const Preconditioner preconditioner :
         {Preconditioner::none, Preconditioner::jacobi, Preconditioner::gauss_seidel,
          Preconditioner::ilu}) {
      SCOPED_TRACE(std::string(method_name(method)) + ' ' + preconditioner_name(preconditioner));
      systems.x.assign(reference.size(), T{});
      const Report report = solve_with(space, systems, with(method, preconditioner));
      EXPECT_TRUE(systems.are_solved(report));
      EXPECT_LT(systems.distance(reference), 30 * systems.tolerance);
      EXPECT_EQ(report.method(), method);
      EXPECT_EQ(report.method(1), method);
      EXPECT_EQ(report.preconditioner(1), preconditioner);
      EXPECT_GT(report.iterations(1), 0);
      EXPECT_LT(report.iterations(1), 100);
    }
  }
}

TEST_P(SparseIterative, FloatAgreesWithKlu) { try_each_pairing<float>(space(), -1); }
TEST_P(SparseIterative, DoubleAgreesWithKlu) { try_each_pairing<double>(space(), -1); }
TEST_P(SparseIterative, ComplexFloatAgreesWithKlu) {
  try_each_pairing<std::complex<float>>(space(), {0, 1});
}
TEST_P(SparseIterative, ComplexDoubleAgreesWithKlu) { try_each_pairing<Complex>(space(), {0, 1}); }

TEST_P(SparseIterative, EachPreconditionerSavesIterations) {
  Systems<double> systems = stencil<double>(mesh(24, 2), 4, -1.3, -0.7);
  const auto iterations = [&](Preconditioner preconditioner) {
    const Report report = solve_with(space(), systems, with(Method::bicgstab, preconditioner));
    EXPECT_TRUE(systems.are_solved(report));
    return report.iterations(0);
  };
  const Index plain = iterations(Preconditioner::jacobi);
  EXPECT_LT(iterations(Preconditioner::gauss_seidel), plain * 3 / 4);
  EXPECT_LT(iterations(Preconditioner::ilu), plain / 2);
}

TEST_P(SparseIterative, IluIsExactWithoutFillAlsoWhereItsLevelsAreSplit) {
  // 5,000 blocks of 2 x 2, so two very wide levels.
  Places places{10000, {}, {}};
  for (int k = 0; k < 2 * places.n; ++k) places.add(k / 2, k / 4 * 2 + k % 2);
  Systems<double> systems(places, 1, 1);
  const Report report = solve_with(space(), systems, with(Method::gmres, Preconditioner::ilu));
  EXPECT_TRUE(systems.are_solved(report));
  EXPECT_EQ(report.iterations(0), 1);
}

TEST_P(SparseIterative, StoredValuesServeEachOperatorAndFollowANewFactor) {
  Systems<Complex> systems(network(60, 5), 3, 2);
  Solver<Complex> solver(systems.places.pattern(), {Method::iterative});
  for (int round = 0; round < 2; ++round) {
    const Report factored = solver.factor(space(), systems.values_in());
    EXPECT_TRUE(factored.ok());
    EXPECT_EQ(factored.method(), Method::iterative);
    for (const Op op : {Op::none, Op::transpose, Op::adjoint, Op::none})
      EXPECT_TRUE(
          systems.are_solved(solver.solve(space(), systems.b_in(), systems.x_out(), op), op));
    for (Complex& value : systems.values) value = std::conj(value) * 3.0;
  }
}

TEST_P(SparseIterative, OneStoredMatrixOutlastsFusedSolvesAndOtherSpaces) {
  Systems<double> kept(network(40, 0), 1, 1);
  Systems<double> other = kept;
  for (double& value : other.values) value *= -2;
  Solver<double> solver(kept.places.pattern(), with(Method::gmres, Preconditioner::gauss_seidel));
  ASSERT_TRUE(solver.factor(space(), other.values_in()).ok());
  ASSERT_TRUE(solver.factor(space(), kept.values_in()).ok());
  for (const Space where : {space(), Space::emulated, space()}) {
    EXPECT_TRUE(kept.are_solved(solver.solve(where, kept.b_in(), kept.x_out())));
    EXPECT_TRUE(other.are_solved(
        solver.factor_solve(space(), other.values_in(), other.b_in(), other.x_out())));
  }
}

TEST_P(SparseIterative, GradientsAgreeWithTheDirectOnes) {
  Systems<double> systems(network(30, 0), 2, 1);
  const auto gradient_by = [&](Method method) {
    Solver<double> solver(systems.places.pattern(), {method});
    Reals values_bar(systems.values.size());
    Reals b_bar(systems.b.size());
    EXPECT_TRUE(solver.factor(space(), systems.values_in()).ok());
    EXPECT_TRUE(solver.solve(space(), systems.b_in(), systems.x_out()).ok());
    EXPECT_TRUE(solver
                    .gradient(space(), rows_in(systems.x, 30), rows_in(systems.b, 30),
                              rows_out(values_bar, systems.places.entries()), rows_out(b_bar, 30))
                    .ok());
    return values_bar;
  };
  EXPECT_TRUE(near(gradient_by(Method::iterative), gradient_by(Method::klu), 1e-10));
}

TEST_P(SparseIterative, TheMatrixDecidesBetweenCgAndBiCgStab) {
  const auto method_for = [&](double on, double below, double above) {
    Systems<double> systems = stencil(mesh(9, 2), on, below, above);
    const Report report = solve_with(space(), systems, {Method::iterative});
    EXPECT_TRUE(systems.are_solved(report));
    return report.method();
  };
  EXPECT_EQ(method_for(4, -1, -1), Method::cg);
  EXPECT_EQ(method_for(-4, 1, 1), Method::cg);
  EXPECT_EQ(method_for(4, -1.1, -0.9), Method::bicgstab);
  EXPECT_EQ(method_for(3.7, -1, -1), Method::cg);  // indefinite
}

TEST_P(SparseIterative, NoiseFromAssemblyDoesNotRuleOutCg) {
  Systems<double> systems = poisson(6);
  systems.places.add(0, 2);
  systems.places.add(2, 0);
  systems.values.insert(systems.values.end(), {1e-17, -1e-17});
  EXPECT_EQ(solve_with(space(), systems, {Method::iterative}).method(), Method::cg);
}

TEST_P(SparseIterative, EachPreconditionerWorksFromAnotherThread) {
  Systems<double> systems = poisson(8);
  for (const Preconditioner preconditioner : {Preconditioner::gauss_seidel, Preconditioner::ilu}) {
    const auto solve = [&] {
      return solve_with(space(), systems, with(Method::gmres, preconditioner));
    };
    EXPECT_TRUE(systems.are_solved(std::async(std::launch::async, solve).get()));
  }
}

TEST_P(SparseIterative, LongRowsAreSolvedByEachMethod) {
  Places arrow = mesh(1500, 1);
  for (int j = 2; j < arrow.n; ++j) {
    arrow.add(0, j);
    arrow.add(j, 0);
  }
  for (const Places& places : {arrow, full(50)}) {
    for (const Method method : {Method::cg, Method::bicgstab, Method::gmres}) {
      Systems<double> systems = stencil<double>(places, 60, -1, -1);
      EXPECT_TRUE(systems.are_solved(solve_with(space(), systems, {method}))) << places.n;
    }
  }
}

/// A matrix with k distinct eigenvalues takes k iterations, however many a device has queued.
TEST_P(SparseIterative, AnIterationStopsAtTheSolution) {
  for (const Method method : {Method::cg, Method::bicgstab, Method::gmres}) {
    for (const int distinct : {1, 3}) {
      Systems<double> systems = stencil<double>({90, counting(90), counting(90)}, 1, 0, 0);
      for (int i = 0; i < 90; ++i) systems.values[i] = 1 + 0.25 * (i % distinct);
      wherry::sparse::Options options{method};
      options.preconditioner = wherry::sparse::Preconditioner::none;
      const Report report = solve_with(space(), systems, options);
      EXPECT_TRUE(systems.are_solved(report));
      EXPECT_EQ(report.iterations(0), distinct) << method_name(method);
    }
  }
}

TEST_P(SparseIterative, AZeroDiagonalIsNoObstacle) {
  const Places places{2, {0, 1}, {1, 0}};
  for (const Preconditioner preconditioner :
       {Preconditioner::automatic, Preconditioner::gauss_seidel}) {
    Reals x(2);
    EXPECT_TRUE(Solver<double>(places.pattern(), with(Method::iterative, preconditioner))
                    .factor_solve(space(), Reals{4, 5}, Reals{8, 15}, x)
                    .ok());
    EXPECT_TRUE(near(x, {3, 2}, 1e-11));
  }
}

TEST_P(SparseIterative, ALargeUnknownDoesNotHideAnError) {
  for (const Method method : krylov_methods) {
    Systems<double> systems = poisson(12);
    systems.b.assign(systems.b.size(), 1);
    ASSERT_TRUE(solve_with(space(), systems, {Method::klu}).ok());
    Reals wanted = systems.x;
    systems.places.add(144, 144);
    systems.places.n = 145;
    systems.values.push_back(1);
    for (const double large : {1e13, 1e23, 1e30}) {
      for (Reals* list : {&systems.b, &systems.x, &wanted}) {
        list->resize(145);
        list->back() = large;
      }
      EXPECT_TRUE(solve_with(space(), systems, {method}).ok());
      EXPECT_TRUE(near(systems.x, wanted, 1e-5)) << method_name(method) << ' ' << large;
    }
  }
}

TEST_P(SparseIterative, AStiffInclusionDoesNotHideAnError) {
  // Diffusion from a wall at 1, so all of x is 1. Rows inside the inclusion have a tiny backward
  // error at any constant.
  constexpr int side = 10;
  const auto is_inside = [](Index i) { return i / side % 7 > 2 && i % side % 7 > 2; };
  for (const double contrast : {1e9, 1e12}) {
    Systems<double> systems = stencil<double>(mesh(side, 2), 0, 0, 0);
    for (Index e = 0, diagonal = 0; e < systems.places.entries(); ++e) {
      const Index row = systems.places.rows[e];
      const Index column = systems.places.columns[e];
      if (row == column) {
        diagonal = e;
        systems.values[e] = systems.b[row] = row < side ? 1 : 0;
      } else {
        systems.values[e] = is_inside(row) && is_inside(column) ? -contrast : -1;
        systems.values[diagonal] -= systems.values[e];
      }
    }
    for (const Method method : krylov_methods) {
      Options options{method};
      options.max_iterations = 400;
      const bool is_solved = solve_with(space(), systems, options).ok();
      EXPECT_TRUE(is_solved || method != Method::cg || contrast > 1e10);
      if (!is_solved) continue;
      EXPECT_TRUE(near(systems.x, Reals(systems.x.size(), 1), 2e-5)) << method_name(method);
    }
  }
}

TEST_P(SparseIterative, ASourceWithVanishingTailsConverges) {
  for (const Method method : krylov_methods) {
    Systems<double> systems = stencil<double>(mesh(200, 1), 5, -1, -1);
    for (int i = 0; i < 200; ++i) systems.b[i] = std::exp(-0.1 * i * i);
    const Report report = solve_with(space(), systems, {method});
    EXPECT_TRUE(systems.are_solved(report));
    EXPECT_LT(report.iterations(0), 150) << method_name(method);
  }
}

TEST_P(SparseIterative, ASingularSystemWithoutASolutionIsNeverSolved) {
  // With free edges, x can drift along the constants until its backward error is tiny.
  Systems<double> free_edges = stencil<double>(mesh(7, 2), 0, -1, -1);
  for (Index e = 0, diagonal = 0; e < free_edges.places.entries(); ++e) {
    if (free_edges.places.rows[e] == free_edges.places.columns[e]) diagonal = e;
    if (e != diagonal) free_edges.values[diagonal] += 1;
  }
  free_edges.b.assign(49, 1);
  free_edges.b[3] = 2;
  Systems<double> counting_rows(full(3), 1, 1);
  counting_rows.values = counting<double>(9, 1);
  counting_rows.b = {1, 0, 0};
  for (const Method method : krylov_methods) {
    for (Systems<double>* systems : {&free_edges, &counting_rows}) {
      Options options{method};
      options.max_iterations = 300;
      const Status status = solve_with(space(), *systems, options).status(0);
      EXPECT_TRUE(status == Status::not_converged || status == Status::ill_conditioned) << status;
    }
  }
}

TEST_P(SparseIterative, ScalesFarFromOneDoNoHarm) {
  for (const Method method : krylov_methods) {
    for (const auto& [of_a, of_b] : {std::pair(1e200, 1e-90), {1e-200, 1e-250}, {1, 1e290}}) {
      Systems<double> systems = stencil(mesh(6, 2), 4 * of_a, -of_a, -of_a);
      for (double& value : systems.b) value *= of_b;
      EXPECT_TRUE(systems.are_solved(solve_with(space(), systems, {method})));
    }
    // A boundary condition by penalty, as finite-element codes impose them.
    Systems<double> systems = poisson(10);
    systems.values[0] = 1e30;
    systems.b[0] = 5e30;
    EXPECT_TRUE(systems.are_solved(solve_with(space(), systems, {method})));
    EXPECT_NEAR(systems.x[0], 5, 1e-9);
  }
}

TEST_P(SparseIterative, BadMembersSpoilNoNeighbour) {
  Systems<double> systems = poisson(4, 7, 2);
  constexpr Index length = 32;
  systems.value(0, 5) = not_a_number;
  systems.b[1 * length + 31] = std::numeric_limits<double>::infinity();
  std::fill_n(&systems.value(2, 0), 3, 0);  // its first row
  std::fill_n(&systems.b[3 * length], length, 0);
  systems.x.assign(systems.x.size(), 7);
  const Report report = Solver<double>(systems.places.pattern(), {Method::iterative})
                            .factor_solve(space(), systems.values_in(), systems.b_in(),
                                          systems.x_out(), Ints{1, 1, 1, 1, 0, 1, 1});
  const Status wanted[] = {Status::non_finite, Status::non_finite, Status::singular, Status::solved,
                           Status::inactive,   Status::solved,     Status::solved};
  for (Index k = 0; k < 7; ++k) EXPECT_EQ(report.status(k), wanted[k]) << k;
  for (const Index k : {0, 1, 2})
    EXPECT_TRUE(near(row(systems.x, k, length), Reals(length, not_a_number)));
  EXPECT_EQ(row(systems.x, 3, length), Reals(length, 0));
  EXPECT_EQ(row(systems.x, 4, length), Reals(length, 7));
  for (const Index k : {5, 6}) EXPECT_LT(systems.backward_error(k, Op::none), 1e-12);
}

TEST_P(SparseIterative, AnXThatOverflowsItsTypeIsNotSolved) {
  Systems<float> systems = stencil<float>(mesh(3, 1), 4e-30F, -1e-30F, -1e-30F);
  systems.b.assign(3, 1e30F);
  EXPECT_EQ(solve_with(space(), systems, {Method::cg}).status(0), Status::inaccurate);
}

TEST_P(SparseIterative, ABatchInChunksSolvesInPlace) {
  Systems<double> systems(network(500, 0), 5, 1);
  wherry::set_device_memory_limit(400'000);
  systems.x = systems.b;
  const Report report =
      Solver<double>(systems.places.pattern(), {Method::bicgstab})
          .factor_solve(space(), systems.values_in(), systems.x_out(), systems.x_out());
  EXPECT_TRUE(systems.are_solved(report));
}

}  // namespace
