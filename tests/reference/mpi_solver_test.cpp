// The reference's example for <wherry/mpi/sparse.hpp>. Doxygen shows what lies between two markers.

#include <wherry/mpi/sparse.hpp>

#include "mpi/ranks.hpp"

TEST(ReferenceExamples, ShardedSolver) {
  const auto pattern = wherry::sparse::Pattern::from_coo(1, std::vector{0}, std::vector{0});
  //! [Solver]
  const mpi::Shard own = mpi::shard(100);  // this rank's part of 100 systems
  const wherry::Array<double**> values("values", own.size(), pattern.entries());
  const wherry::Array<double**> x("x", own.size(), pattern.size());
  const std::vector<double> b(pattern.size(), 1.0);
  wherry::deep_copy(values, 2.0);

  mpi::Solver<double> solver(pattern);
  const wherry::sparse::Report report = solver.factor_solve(values, b, x);
  // On every rank, report.size() is 100.
  //! [Solver]
  EXPECT_TRUE(report.ok());
  EXPECT_EQ(report.size(), 100);
  EXPECT_EQ(solver.shard().begin, own.begin);
  EXPECT_NEAR(x.get()(0, 0), 0.5, 1e-12);
}
