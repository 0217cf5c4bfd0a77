#pragma once

#include <wherry/sparse/detail/outcome.hpp>

#include "sparse/kernel/job.hpp"
#include "sparse/klu.hpp"

namespace wherry::detail::sparse {

/// What all calls of one solver have in common.
class Problem {
 public:
  Problem(std::shared_ptr<const Structure> pattern, Scalar type, const Options& options);

  /// Of A or of its transpose, which is made when first asked for. Not for a matrix of size 0.
  const KluAnalysis& analysis(bool transposed);

  /// Below this fraction of the largest candidate, a diagonal pivot gives way.
  double pivot_threshold() const;

  /// `batched` or `klu`.
  Method method() const { return uses_klu_ ? Method::klu : Method::batched; }

  /// Call when the factors are too large for a plan. Throws if the options insist on one.
  void give_up_batching();

  const std::shared_ptr<const Structure> structure;
  const Scalar scalar;
  const Limits limits;

 private:
  std::unique_ptr<KluAnalysis> analyses_[2];
  bool uses_klu_;
  bool must_batch_;
};

}  // namespace wherry::detail::sparse
