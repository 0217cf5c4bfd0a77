// Conjugate gradients, recorded once and replayed. The host looks only at every 20th residual.

#include <cmath>
#include <iostream>

#include "cg/solver.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const cg::Poisson a(128);
  const cg::Solver solver(a);

  const wherry::Graph step("two iterations", [&] { solver.iterate_twice(); });
  int iterations = 0;
  for (; iterations < 1000 && solver.rr.get()() > 1e-20 * a.n; iterations += 20) step.run(10);

  const auto x = solver.x.host_read();
  double worst = 0;
  for (int row = 0; row < a.n; ++row) {
    double residual = 1;
    for (int k = a.starts[row]; k < a.starts[row + 1]; ++k)
      residual -= a.values[k] * x(a.columns[k]);
    worst = std::abs(residual) < worst ? worst : std::abs(residual);
  }
  std::cout << iterations << " iterations, largest residual " << worst << '\n';
  wherry::report(std::cout);
  return worst < 1e-8 ? 0 : 1;
}
