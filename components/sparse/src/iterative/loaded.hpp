#pragma once

#include <optional>
#include <vector>

#include "iterative/budget.hpp"
#include "iterative/device_factors.hpp"

namespace wherry::detail::sparse {

/// A pattern on one space, with one matrix's values and the attempts that suit them.
class Loaded {
 public:
  Loaded(const Call& call, const Problem& problem, bool transposed);

  Algebra& algebra() { return *algebra_; }

  void load(const Rows& values, bool conjugates);
  const Survey& survey() const { return survey_; }

  /// What solving for random right-hand sides has shown since the last `load`.
  struct Probes {
    int count = 0;
    /// The most ‖x‖ / ‖b‖ with the rows scaled, or Inf if one did not converge.
    double amplification = 0;
    std::int64_t largest_unknown = 0;
  };
  Probes probes;

  /// The right-hand side of the next one.
  Rows probe_b(const Call& call);

  Budget budget;

  const DeviceFactors& factors() const { return factors_; }

  /// Returns false if cuDSS has no room for its next factors. Throws if the options insist on it.
  bool factor(const Call& call);

  /// cuDSS then makes no others for this matrix.
  void drop_factors();

  /// In the order to make them, from the one that last converged.
  const std::vector<Attempt>& attempts() const { return attempts_; }
  void drop_attempts(std::size_t count);

  /// Scales the matrix and computes the preconditioner, unless they are as the attempt needs them.
  void prepare(const Call& call, const Attempt& attempt);

  bool is_prepared(const Attempt& attempt) const { return prepared_ == attempt.preconditioner; }

  /// Whether the attempt's preconditioner is worth its cost. Throws if the options insist on it.
  bool can_afford(const Call& call, const Attempt& attempt) const;

 private:
  const Problem& problem_;
  const Options& options_;
  std::unique_ptr<Algebra> algebra_;
  DeviceFactors factors_;
  Survey survey_{};
  std::vector<Attempt> attempts_;
  std::optional<bool> keeps_symmetry_;
  std::optional<Preconditioner> prepared_;
};

}  // namespace wherry::detail::sparse
