#pragma once

#include "choice.hpp"

namespace wherry::detail::sparse {

/// What iteration has cost, and whether a direct method would now be cheaper. Costs are counted and
/// not timed, so that the choice repeats.
class Budget {
 public:
  explicit Budget(const Problem& problem) : problem_(problem) {}

  /// Few indefinite matrices converge, though those are often far faster than by factors.
  void start_matrix(bool is_indefinite);
  void start_solve() { ++solves_; }
  void spend(double cost) { spent_ += cost; }
  void note_convergence() { has_converged_ = has_ever_converged_ = true; }

  /// Once this matrix has cost as much as KLU would have. An indefinite one must first converge
  /// within a fifth of that.
  bool prefers_klu(Space space) const;

  bool prefers_cudss(bool is_analysed) const;

 private:
  double cost_by_cudss() const;

  const Problem& problem_;
  double spent_ = 0;  // on this matrix, with its probes
  std::int64_t solves_ = 0;
  bool is_indefinite_ = false;
  bool has_converged_ = false;
  double lost_ = 0;  // on earlier matrices, beside what cuDSS would have cost after its analysis
  bool has_ever_converged_ = false;
};

}  // namespace wherry::detail::sparse
