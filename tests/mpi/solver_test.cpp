#include <wherry/mpi/sparse.hpp>

#include "mpi/ranks.hpp"

TEST_ON_EACH_SPACE(Sharded);

namespace {

using wherry::sparse::Method;
using wherry::sparse::Status;

/// System k is [[k - 3, 0], [1, 2]] with b = (k - 3, 5), so that the fourth is singular.
struct Shares {
  explicit Shares(Index batch) : own(mpi::shard(batch)), x(2 * own.size()) {
    for (Index k = own.begin; k < own.end; ++k) {
      values.insert(values.end(), {static_cast<double>(k - 3), 1, 2});
      b.insert(b.end(), {static_cast<double>(k - 3), 5});
    }
  }

  static wherry::sparse::Pattern pattern() {
    return wherry::sparse::Pattern::from_coo(2, std::vector{0, 1, 1}, std::vector{0, 0, 1});
  }
  auto values_in() const { return wherry::in(values.data(), own.size(), 3); }
  auto b_in() const { return wherry::in(b.data(), own.size(), 2); }
  auto x_out() { return wherry::inout(x.data(), own.size(), 2); }

  void expect_solved(const wherry::sparse::Report& report, Index batch) const {
    ASSERT_EQ(report.size(), batch);
    EXPECT_EQ(report.ok(), batch <= 3);
    for (Index k = 0; k < batch; ++k) {
      EXPECT_EQ(report.status(k), k == 3 ? Status::singular : Status::solved);
      EXPECT_EQ(std::isnan(report.backward_error(k)), k == 3);
      EXPECT_EQ(report.fault(k).has_value(), k == 3);
      if (k < own.begin || k >= own.end || k == 3) continue;
      EXPECT_NEAR(x[2 * (k - own.begin)], 1, 1e-14);
      EXPECT_NEAR(x[2 * (k - own.begin) + 1], 2, 1e-14);
    }
  }

  mpi::Shard own;
  std::vector<double> values;
  std::vector<double> b;
  std::vector<double> x;
};

}  // namespace

TEST_P(Sharded, EveryRankGetsTheReportOnAllSystems) {
  for (const Index batch : {0, 1, 5, 1001}) {
    std::optional<FewCounts> few;
    if (batch > 1000) few.emplace();
    mpi::Solver<double> solver(Shares::pattern());
    Shares fused(batch);
    fused.expect_solved(
        solver.factor_solve(space(), fused.values_in(), fused.b_in(), fused.x_out()), batch);
    EXPECT_EQ(solver.shard().begin, fused.own.begin);
    EXPECT_EQ(solver.shard().end, fused.own.end);
    Shares apart(batch);
    EXPECT_EQ(solver.factor(space(), apart.values_in()).size(), batch);
    apart.expect_solved(solver.solve(space(), apart.b_in(), apart.x_out()), batch);
  }
}

TEST_P(Sharded, EveryRankGetsTheForwardErrors) {
  wherry::sparse::Options options;
  options.estimate_error = true;
  mpi::Solver<double> solver(Shares::pattern(), options);
  Shares shares(50);
  const auto report =
      solver.factor_solve(space(), shares.values_in(), shares.b_in(), shares.x_out());
  for (Index k = 0; k < 50; ++k)
    EXPECT_EQ(report.forward_error(k) > 0 && report.forward_error(k) < 1e-13, k != 3) << k;
}

TEST_P(Sharded, TheReportKeepsEachRanksMethod) {
  mpi::Solver<double> solver(Shares::pattern(), {my_rank() == 0 ? Method::batched : Method::klu});
  Shares shares(100);
  const auto report =
      solver.factor_solve(space(), shares.values_in(), shares.b_in(), shares.x_out());
  EXPECT_EQ(report.method(0), Method::batched);
  EXPECT_EQ(report.method(99), Method::klu);
  EXPECT_EQ(report.method(), Method::klu);
}

TEST_P(Sharded, AnErrorOnOneRankIsThrownOnAll) {
  const std::string from_one = my_rank() == 1 ? "wherry: " : "wherry: rank 1 failed: ";
  EXPECT_TRUE(throws(
      [] {
        return mpi::Solver<double>(Shares::pattern(), {{}, my_rank() == 1 ? -1 : 1e-12});
      },
      {from_one, "tolerance"}));

  mpi::Solver<double> solver(Shares::pattern());
  Shares shares(20);
  const auto bad = wherry::in(shares.values.data(), shares.own.size(), my_rank() == 1 ? 2 : 3);
  EXPECT_TRUE(
      throws([&] { return solver.factor_solve(space(), bad, shares.b_in(), shares.x_out()); },
             {from_one + "workunit \"wherry::sparse::factor_solve\" (solver_test.cpp:"}));
  EXPECT_TRUE(throws(
      [&] {
        return my_rank() == 0 ? solver.factor(space(), shares.values_in())
                              : solver.factor_solve(space(), shares.values_in(), shares.b_in(),
                                                    shares.x_out());
      },
      {"rank 0 calls factor, and rank 1 calls factor_solve"}));
  shares.expect_solved(
      solver.factor_solve(space(), shares.values_in(), shares.b_in(), shares.x_out()), 20);
}

TEST_P(Sharded, AFailedFactorLeavesNoRankWithFactors) {
  mpi::Solver<double> solver(Shares::pattern());
  Shares shares(20);
  EXPECT_EQ(solver.factor(space(), shares.values_in()).size(), 20);
  const auto bad = wherry::in(shares.values.data(), shares.own.size(), my_rank() == 1 ? 2 : 3);
  EXPECT_TRUE(throws([&] { return solver.factor(space(), bad); }, {"values"}));
  EXPECT_TRUE(throws([&] { return solver.solve(space(), shares.b_in(), shares.x_out()); },
                     {"wherry: workunit", "has no factors"}));
  EXPECT_EQ(solver.factor(space(), shares.values_in()).size(), 20);
  shares.expect_solved(solver.solve(space(), shares.b_in(), shares.x_out()), 20);
}

TEST_P(Sharded, GivesEachRankTheGradientsOfItsOwnSystems) {
  Shares shares(3);
  const Index count = shares.own.size();
  mpi::Solver<double> solver(Shares::pattern());
  ASSERT_TRUE(solver.factor(space(), shares.values_in()).ok());
  ASSERT_TRUE(solver.solve(space(), shares.b_in(), shares.x_out()).ok());
  const wherry::Array<double**> ones("ones", count, 2);
  const wherry::Array<double**> values_bar("values_bar", count, 3);
  const wherry::Array<double**> b_bar("b_bar", count, 2);
  wherry::deep_copy(ones, 1);
  EXPECT_EQ(solver.gradient(space(), shares.x_out(), ones, values_bar, b_bar).size(), 3);
  for (Index k = 0; k < count; ++k) {
    const double first = 0.5 / static_cast<double>(shares.own.begin + k - 3);
    EXPECT_NEAR(b_bar.get()(k, 0), first, 1e-14);
    EXPECT_NEAR(values_bar.get()(k, 0), -first, 1e-14);
    EXPECT_NEAR(values_bar.get()(k, 2), -1, 1e-14);
  }
}
