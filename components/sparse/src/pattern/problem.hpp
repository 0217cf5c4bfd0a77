#pragma once

#include <optional>
#include <wherry/space/space.hpp>
#include <wherry/sparse/detail/outcome.hpp>

#include "kernels/job.hpp"
#include "pattern/estimate.hpp"

namespace wherry::detail::sparse {

constexpr bool always_iterates(Method method) {
  return method == Method::iterative || method == Method::cg || method == Method::bicgstab ||
         method == Method::gmres;
}

/// Of a call's method. cuDSS's factors are a preconditioner, and get the same checks.
constexpr bool is_iterated(Method method) {
  return method == Method::iterative || method == Method::cudss;
}

/// What all calls of one solver have in common.
class Problem {
 public:
  Problem(std::shared_ptr<const Structure> pattern, Scalar type, const Options& given);

  /// Of A or of its transpose, which is made when first asked for. Not for a matrix of size 0.
  const KluAnalysis& analysis(bool transposed);

  /// True once, before the first factors.
  bool awaits_values(bool transposed);

  /// Takes the order that has these pivots, unless it costs much more.
  void consider(bool transposed, const Indices& row_of_column);

  /// From a part of a large pattern at first. Only for `automatic` and the direct methods.
  const Estimate& estimate() const { return estimate_; }

  /// The fill of as much of the pattern as has been ordered.
  double fill_seen() const { return samples_ ? samples_->fill_seen() : estimate_.fill; }

  /// Looks at four times as much of the pattern. Returns false if it had seen all.
  bool refine_estimate();

  /// Below this fraction of the largest candidate, a diagonal pivot gives way.
  double pivot_threshold() const;

  bool lacks_diagonal(std::int64_t zeros) const { return 100 * zeros > structure->n; }

  bool can_iterate() const { return obstacle_to_iteration() == nullptr; }
  bool can_batch() const { return can_batch_; }

  /// Call when the factors are too large for a plan. Throws if the options insist on one.
  void give_up_batching();

  const std::shared_ptr<const Structure> structure;
  const Scalar scalar;
  const Options options;
  const double tolerance;  // of the backward error

  /// So that no preconditioner can work. A saddle point lacks a diagonal too, but is symmetric.
  const bool has_shuffled_rows = lacks_diagonal(structure->rows_of(false).diagonal_holes()) &&
                                 !structure->rows_of(false).is_nearly_symmetric();

  /// Of the current call: `batched`, `klu`, `cudss` or `iterative`.
  Method method = Method::batched;

 private:
  const char* obstacle_to_iteration() const;
  void analyse_all();

  std::unique_ptr<KluAnalysis> analyses_[2];
  bool has_seen_values_[2] = {};
  Estimate estimate_{};
  std::optional<Samples> samples_;  // until the estimate is of the whole
  bool can_batch_ = true;
};

}  // namespace wherry::detail::sparse
