#include "solve/attempt.hpp"

#include <wherry/sparse.hpp>

#include "stopwatch.hpp"

namespace wherry::cli {

template <class T>
Attempt attempt_on(Space space, const sparse::Options& options, const System<T>& system, T* x) {
  const std::int64_t n = system.size();
  const std::int64_t rhs = system.b.column_count;
  const std::int64_t one = 1;
  Attempt attempt;

  Stopwatch watch;
  sparse::Solver<T> solver(sparse::Pattern::from_coo(n, system.a.rows, system.a.columns), options);
  attempt.setup_seconds = watch.lap();
  const sparse::Report report =
      solver.factor_solve(space, in(system.a.values.data(), system.batch, system.entries()),
                          in(system.b.values.data(), one, n, rhs), inout(x, system.batch, n, rhs));
  attempt.solve_seconds = watch.lap();

  std::int64_t shown = 0;
  for (std::int64_t k = system.batch - 1; k >= 0; --k) {
    if (report.status(k) != sparse::Status::solved) shown = k;
    attempt.iterations = std::max(attempt.iterations, report.iterations(k));
  }
  attempt.status = report.status(shown);
  attempt.method = report.method(shown);
  attempt.preconditioner = report.preconditioner(shown);
  attempt.fault = report.fault(shown);
  if (options.estimate_error) attempt.forward_error = report.forward_error(shown);
  attempt.solved = report.count(sparse::Status::solved);
  return attempt;
}

template Attempt attempt_on(Space, const sparse::Options&, const System<double>&, double*);
template Attempt attempt_on(Space, const sparse::Options&, const System<Complex>&, Complex*);

}  // namespace wherry::cli
