// The reference's examples for <wherry/sparse.hpp>. Doxygen shows what lies between two markers.

#include <gtest/gtest.h>
#include <unistd.h>

#include <cstdio>
#include <sstream>
#include <wherry/sparse.hpp>

namespace reference_examples {
namespace {

namespace sparse = wherry::sparse;

TEST(ReferenceExamples, Pattern) {
  //! [Pattern]
  // Three ways to describe a 2 x 2 matrix with entries at (0, 0), (1, 0) and (1, 1).
  const auto coo = sparse::Pattern::from_coo(2, std::vector{0, 1, 1}, std::vector{0, 0, 1});
  const auto csr = sparse::Pattern::from_csr(2, std::vector{0, 1, 3}, std::vector{0, 0, 1});
  const auto csc = sparse::Pattern::from_csc(2, std::vector{0, 2, 3}, std::vector{0, 1, 1});
  //! [Pattern]
  for (const sparse::Pattern& pattern : {coo, csr, csc}) {
    EXPECT_EQ(pattern.size(), 2);
    EXPECT_EQ(pattern.entries(), 3);
  }
}

TEST(ReferenceExamples, Solver) {
  //! [Solver]
  // A = [[2, 0], [1, 4]]
  const auto pattern = sparse::Pattern::from_coo(2, std::vector{0, 1, 1}, std::vector{0, 0, 1});
  const std::vector<double> values{2, 1, 4};
  const std::vector<double> b{2, 9};
  std::vector<double> x(2);

  sparse::Solver<double> solver(pattern);
  const sparse::Report report = solver.factor_solve(values, b, x);
  // report.ok() is true, and x is now {1, 2}.
  //! [Solver]
  EXPECT_TRUE(report.ok());
  EXPECT_NEAR(x[0], 1, 1e-12);
  EXPECT_NEAR(x[1], 2, 1e-12);

  std::vector<double> y(2);
  //! [solve]
  const sparse::Report factored = solver.factor(values);
  const sparse::Report plain = solver.solve(b, x);
  const sparse::Report transposed = solver.solve(b, y, sparse::Op::transpose);  // the same factors
  //! [solve]
  EXPECT_TRUE(factored.ok() && plain.ok() && transposed.ok());
  EXPECT_NEAR(y[1], 2.25, 1e-12);

  //! [gradient]
  // After factor and solve, take the gradient of the loss x[1].
  const std::vector<double> x_bar{0, 1};
  std::vector<double> values_bar(3);
  std::vector<double> b_bar(2);
  const sparse::Report outcome = solver.gradient(x, x_bar, values_bar, b_bar);
  // b_bar is now {-0.125, 0.25}, and values_bar is {0.125, -0.25, -0.5}.
  //! [gradient]
  EXPECT_TRUE(outcome.ok());
  EXPECT_NEAR(b_bar[0], -0.125, 1e-12);
  EXPECT_NEAR(values_bar[2], -0.5, 1e-12);
}

TEST(ReferenceExamples, Report) {
  const auto pattern = sparse::Pattern::from_coo(2, std::vector{0, 1, 1}, std::vector{0, 0, 1});
  sparse::Solver<double> solver(pattern);
  std::ostringstream out;
  //! [Report]
  const std::vector<double> values{2, 1, 4,   // system 0
                                   0, 1, 4};  // system 1, which is singular
  const std::vector<double> b{2, 9};          // shared by both
  const wherry::Array<double**> x("x", 2, 2);
  const sparse::Report report = solver.factor_solve(wherry::in(values.data(), 2, 3), b, x);
  for (std::int64_t k = 0; k < report.size(); ++k)
    out << sparse::status_name(report.status(k)) << '\n';  // solved, and then singular
  //! [Report]
  EXPECT_EQ(out.str(), "solved\nsingular\n");

  //! [print]
  out << report;  // starts with "2 systems: 1 solved, 1 singular"
  //! [print]
  EXPECT_NE(out.str().find("2 systems: 1 solved, 1 singular"), std::string::npos) << out.str();
}

TEST(ReferenceExamples, Options) {
  const auto pattern = sparse::Pattern::from_coo(1, std::vector{0}, std::vector{0});
  const std::vector<double> values{2};
  const std::vector<double> b{4};
  std::vector<double> x(1);
  //! [Options]
  sparse::Options options;
  options.method = sparse::Method::klu;
  options.tolerance = 1e-10;
  sparse::Solver<double> solver(pattern, options);
  //! [Options]
  const sparse::Report report = solver.factor_solve(values, b, x);
  //! [method_name]
  const std::string method = sparse::method_name(report.method());  // "klu"
  const std::string preconditioner =
      sparse::preconditioner_name(report.preconditioner(0));  // "none"
  //! [method_name]
  EXPECT_EQ(method, "klu");
  EXPECT_EQ(preconditioner, "none");
}

TEST(ReferenceExamples, MatrixMarket) {
  const std::string path = testing::TempDir() + "reference-" + std::to_string(getpid()) + ".mtx";
  //! [write]
  namespace mm = wherry::sparse::matrix_market;
  const mm::Coo<double> matrix{2, 2, {0, 1, 0}, {0, 0, 1}, {4, 1, 1}};  // [[4, 1], [1, 0]]
  mm::write(path, matrix, {mm::Symmetry::symmetric});  // stores only the lower triangle
  //! [write]

  //! [Reader]
  wherry::sparse::matrix_market::Reader reader(path);
  const auto a = reader.coo<double>();
  const auto pattern = wherry::sparse::Pattern::from_coo(a.row_count, a.rows, a.columns);
  // A solver for this pattern takes a.values as its values.
  //! [Reader]
  EXPECT_EQ(reader.header().entries, 2);
  EXPECT_EQ(pattern.entries(), 3);
  std::remove(path.c_str());
}

}  // namespace
}  // namespace reference_examples
