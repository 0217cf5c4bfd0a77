// A solver with factors on every space is still alive at Kokkos::finalize.

#include <wherry/sparse.hpp>

int main() try {
  using Ints = std::vector<int>;
  const std::vector<double> values{2};
  std::vector<double> x{6};
  Kokkos::initialize();
  const auto pattern = wherry::sparse::Pattern::from_coo(1, Ints{0}, Ints{0});
  static wherry::sparse::Solver<double> solver(pattern);
  for (const wherry::Space space : wherry::available_spaces()) {
    if (!solver.factor(space, values).ok()) return 1;
  }
  if (wherry::detail::config::has_kokkos_kernels) {
    wherry::sparse::Options options{wherry::sparse::Method::gmres};
    options.preconditioner = wherry::sparse::Preconditioner::gauss_seidel;
    static wherry::sparse::Solver<double> iterating(pattern, options);
    std::vector<double> y{1};
    if (!iterating.factor_solve(values, y, y).ok()) return 1;
  }
  if (wherry::detail::config::has_cudss) {
    static wherry::sparse::Solver<double> on_gpu(pattern, {wherry::sparse::Method::cudss});
    if (!on_gpu.factor(values).ok()) return 1;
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
