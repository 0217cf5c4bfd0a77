#pragma once

#include <memory>

#include "direct/klu.hpp"
#include "direct/lone_matrix.hpp"

namespace wherry::detail::sparse {

/// How near a matrix is to a singular one, as far as some factors can tell.
struct Condition {
  /// The condition number in the best units, or a bound on it that is small enough.
  double number = HUGE_VAL;
  std::int64_t column = 0;   // the unknown that is least determined
  bool is_reliable = false;  // or else growth has spoilt the factors
  bool is_regular = false;   // reliably, and by more than rounding
};

/// KLU's factors of one matrix, or of its transpose, with the rows scaled by its matching.
class LoneFactors {
 public:
  template <class Wide>
  LoneFactors(const LoneMatrix<Wide>& matrix, const KluAnalysis& analysis, double threshold);

  /// With an ordering of their own and full partial pivoting. `is_of_transpose` says that the
  /// matrix is the transpose of the one to solve with.
  template <class Wide>
  LoneFactors(const LoneMatrix<Wide>& matrix, bool is_of_transpose);

  const KluFactors& klu() const { return *klu_; }
  bool is_singular() const { return klu_->singular_column().has_value(); }

  /// 0 for the first factors to try, and up to `last_resort` for those that cost more.
  int resort() const { return own_analysis_ == nullptr ? 0 : is_of_transpose_ ? 2 : 1; }
  static constexpr int last_resort = 2;

  template <class Wide>
  std::vector<Wide> solve(std::vector<Wide> b, bool transposed = false) const;

  /// Of the matrix to solve with. It counts as regular up to the condition number `limit`.
  template <class Wide>
  void estimate_condition(const LoneMatrix<Wide>& matrix, double limit);
  const Condition& condition() const { return condition_; }

 private:
  template <class Wide>
  void factor(const LoneMatrix<Wide>& matrix, const KluAnalysis& analysis, double threshold);

  std::unique_ptr<KluAnalysis> own_analysis_;
  std::optional<KluFactors> klu_;
  std::vector<double> row_scales_;
  bool is_of_transpose_ = false;
  Condition condition_;
};

}  // namespace wherry::detail::sparse
