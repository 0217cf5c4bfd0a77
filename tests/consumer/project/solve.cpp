#include <vector>
#include <wherry/sparse.hpp>

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::vector<int> rows{0, 1};
  const std::vector<int> columns{1, 0};
  const std::vector<double> values{4, 2};
  std::vector<double> x{8, 6};
  wherry::sparse::Solver<double> solver(wherry::sparse::Pattern::from_coo(2, rows, columns));
  return solver.factor_solve(values, x, x).ok() && x == std::vector<double>{3, 2} ? 0 : 1;
} catch (const std::exception&) {
  return 1;
}
