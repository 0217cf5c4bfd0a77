#include "direct/lone_factors.hpp"

#include "direct/matching.hpp"
#include "kernels/accuracy.hpp"

namespace wherry::detail::sparse {
namespace {

using Sizes = std::vector<double>;

/// The units in which the largest entry of each column is 1, once the rows are scaled.
template <class Wide>
Sizes units_of_columns(const LoneMatrix<Wide>& matrix, const Sizes& row_scales) {
  Sizes units(matrix.n);
  matrix.for_each_entry([&](auto i, auto j, auto e) {
    units[j] = std::max(units[j], matrix.sizes[e] * row_scales[i]);
  });
  for (double& unit : units) unit = 1 / unit;
  return units;
}

/// For any positive units v, the largest of |A⁻¹||A|v / v is a condition number, and the least over
/// all v is the spectral radius of |A⁻¹||A|. This finds the first for one v, by Hager's method.
template <class Wide>
class ConditionInUnits {
  using Vector = std::vector<Wide>;
  static constexpr bool is_complex = !std::is_same_v<Wide, double>;

 public:
  ConditionInUnits(const LoneMatrix<Wide>& matrix, const LoneFactors& factors, const Sizes& units,
                   int round)
      : matrix_(matrix),
        factors_(factors),
        units_(units),
        weights_(matrix.terms(units)),
        probe_(matrix.n),
        grown_(units) {
    for (std::int64_t i = 0; i < matrix.n; ++i)
      probe_[i] = scaled(probe_weight<double, is_complex>(i, round), weights_[i]);
    solve();
  }

  /// Solves again, with the signs that move the worst unknown furthest, or all of them together.
  void sharpen(bool for_all) {
    Vector row(matrix_.n);
    for (std::int64_t j = 0; j < matrix_.n; ++j) {
      if (for_all || j == found_.column) row[j] = scaled(opposite_phase(z_[j]), 1 / units_[j]);
    }
    row = factors_.solve(std::move(row), true);
    for (std::int64_t i = 0; i < matrix_.n; ++i) {
      if (std::isnormal(modulus(row[i]))) probe_[i] = scaled(opposite_phase(row[i]), weights_[i]);
    }
    solve();
  }

  const Condition& found() const { return found_; }

  /// Units in which the unknowns that grew weigh less, as in the power method.
  const Sizes& better_units() const { return grown_; }

 private:
  static Wide opposite_phase(const Wide& a) {
    return std::isnormal(modulus(a)) ? scaled(conjugate_if(true, a), 1 / modulus(a)) : Wide{};
  }

  void solve() {
    z_ = factors_.solve(probe_);
    const Sizes sizes = moduli(z_);
    const Sizes misses = moduli(matrix_.residual(probe_, z_));
    const Sizes terms = matrix_.terms(sizes);
    for (std::int64_t i = 0; i < matrix_.n; ++i) {
      if (sizes[i] > found_.number * units_[i]) {
        found_.number = sizes[i] / units_[i];
        found_.column = i;
      }
      grown_[i] = std::max(grown_[i], sizes[i]);
      // A singular matrix leaves some of the probe in the residual, whatever its factors say.
      found_.is_regular &= misses[i] <= weights_[i] / 16;
      found_.is_reliable &= misses[i] <= weights_[i] / 16 + terms[i] * (64 * DBL_EPSILON);
    }
    if (!std::isfinite(largest(sizes))) found_ = {HUGE_VAL, found_.column};
  }

  const LoneMatrix<Wide>& matrix_;
  const LoneFactors& factors_;
  const Sizes& units_;
  Sizes weights_;
  Vector probe_;
  Vector z_;
  Sizes grown_;
  Condition found_{0, 0, true, true};
};

}  // namespace

template <class Wide>
LoneFactors::LoneFactors(const LoneMatrix<Wide>& matrix, const KluAnalysis& analysis,
                         double threshold)
    : row_scales_(Matching(matrix.columns, matrix.sizes).row_scales) {
  factor(matrix, analysis, threshold);
}

template <class Wide>
LoneFactors::LoneFactors(const LoneMatrix<Wide>& matrix, bool is_of_transpose)
    : is_of_transpose_(is_of_transpose) {
  Matching matching(matrix.columns, matrix.sizes);
  own_analysis_ = std::make_unique<KluAnalysis>(matrix.columns, matching.row_of_column);
  row_scales_ = std::move(matching.row_scales);
  factor(matrix, *own_analysis_, 1);
}

template <class Wide>
void LoneFactors::factor(const LoneMatrix<Wide>& matrix, const KluAnalysis& analysis,
                         double threshold) {
  std::vector<Wide> values(matrix.values.size());
  for (std::size_t e = 0; e < values.size(); ++e)
    values[e] = scaled(matrix.values[e], row_scales_[matrix.columns.indices[e]]);
  klu_.emplace(analysis, reinterpret_cast<const double*>(values.data()),
               !std::is_same_v<Wide, double>, threshold);
}

template <class Wide>
std::vector<Wide> LoneFactors::solve(std::vector<Wide> b, bool transposed) const {
  const auto scale = [&] {
    for (std::size_t i = 0; i < b.size(); ++i) b[i] = scaled(b[i], row_scales_[i]);
  };
  transposed = transposed != is_of_transpose_;
  if (!transposed) scale();
  klu_->solve(reinterpret_cast<double*>(b.data()), transposed);
  if (transposed) scale();
  return b;
}

template <class Wide>
void LoneFactors::estimate_condition(const LoneMatrix<Wide>& matrix, double limit) {
  constexpr int most_rounds = 4;
  constexpr double least_chance = 1e-7;  // that a random probe falls so far short
  if (is_singular()) {
    condition_.column = *klu_->singular_column();
    return;
  }
  Sizes units = is_of_transpose_ ? row_scales_ : units_of_columns(matrix, row_scales_);
  for (int round = 0; round < most_rounds && !condition_.is_regular; ++round) {
    ConditionInUnits<Wide> estimate(matrix, *this, units, round);
    if (estimate.found().number > limit * least_chance) estimate.sharpen(true);
    if (estimate.found().number > limit / 1000) estimate.sharpen(false);
    // Later units are fitted to the null vector, which then no longer stands out.
    const std::int64_t column = round == 0 ? estimate.found().column : condition_.column;
    condition_ = estimate.found();
    condition_.column = column;
    condition_.is_regular &= condition_.number <= limit;
    if (!std::isfinite(condition_.number)) return;
    units = estimate.better_units();
  }
}

#define WHERRY_INSTANTIATE(Wide)                                                          \
  template LoneFactors::LoneFactors(const LoneMatrix<Wide>&, const KluAnalysis&, double); \
  template LoneFactors::LoneFactors(const LoneMatrix<Wide>&, bool);                       \
  template std::vector<Wide> LoneFactors::solve(std::vector<Wide>, bool) const;           \
  template void LoneFactors::estimate_condition(const LoneMatrix<Wide>&, double);
WHERRY_INSTANTIATE(double)
WHERRY_INSTANTIATE(Complex<double>)
#undef WHERRY_INSTANTIATE

}  // namespace wherry::detail::sparse
