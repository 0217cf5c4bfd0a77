#include "iterative/budget.hpp"

#include <algorithm>

namespace wherry::detail::sparse {

double Budget::cost_by_cudss() const {
  const CudssCosts costs = cudss_costs(problem_);
  return solves_ == 0 ? 0 : costs.factors + costs.solve * static_cast<double>(solves_);
}

void Budget::start_matrix(bool is_indefinite) {
  lost_ = std::max(0.0, lost_ + spent_ - cost_by_cudss());
  spent_ = 0;
  solves_ = 0;
  is_indefinite_ = is_indefinite;
  has_converged_ = false;
}

bool Budget::prefers_klu(Space space) const {
  Workload work{1, solves_};
  work.space = space;
  return spent_ > (is_indefinite_ && !has_converged_ ? 0.2 : 1) * klu_cost(problem_, work);
}

bool Budget::prefers_cudss(bool is_analysed) const {
  // A GPU that converges at all mostly does so in a small part of the time of an analysis.
  const double share_to_converge = is_indefinite_ ? 0.025 : 0.125;
  if (!is_analysed) {
    const double share = has_ever_converged_ ? 0.4 : share_to_converge;
    return lost_ + spent_ > cost_by_cudss() + share * cudss_costs(problem_).analysis;
  }
  const double allowed = cost_by_cudss() * (has_converged_ ? 1 : share_to_converge);
  const Attempt usual{Method::bicgstab, Preconditioner::jacobi};
  return spent_ > allowed || allowed < 200 * iteration_cost(problem_, device_space, usual);
}

}  // namespace wherry::detail::sparse
