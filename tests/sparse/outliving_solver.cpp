// A solver with factors on every space is still alive at Kokkos::finalize.

#include <wherry/sparse.hpp>

int main() try {
  using Ints = std::vector<int>;
  const std::vector<double> values{2};
  std::vector<double> x{6};
  Kokkos::initialize();
  static wherry::sparse::Solver<double> solver(
      wherry::sparse::Pattern::from_coo(1, Ints{0}, Ints{0}));
  for (const wherry::Space space : wherry::available_spaces()) {
    if (!solver.factor(space, values).ok()) return 1;
  }
  const wherry::sparse::Report report = solver.solve(x, x);
  Kokkos::finalize();
  try {
    static_cast<void>(solver.solve(x, x));
    return 1;
  } catch (const wherry::Error&) {
    return report.ok() && x[0] == 3 ? 0 : 1;
  }
} catch (const std::exception&) {
  return 1;
}
