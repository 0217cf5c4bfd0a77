#pragma once

// Iterative refinement with residuals in twice the precision. It takes x to all of a double's
// digits, and its last correction tells the error.

#include <cfloat>

#include "direct/lone_factors.hpp"

namespace wherry::detail::sparse {

template <class Wide>
class Refinement {
  using Vector = std::vector<Wide>;
  using Sizes = std::vector<double>;
  static constexpr int most_rounds = 30;

 public:
  struct Result {
    Vector x;
    double forward_error = 0;  // over the norm of x
    double change = 0;         // the same, or over each row's own terms if that is more
    double first_backward_error = 0;
  };

  Refinement(const LoneMatrix<Wide>& matrix, const LoneFactors& factors)
      : matrix_(matrix), factors_(factors), norms_(matrix.n) {
    matrix.for_each_entry([&](auto i, auto /*j*/, auto e) { norms_[i] += matrix.sizes[e]; });
  }

  Result solve(const Vector& b) const {
    Result result{factors_.solve(b)};
    Vector& x = result.x;
    Change before{1, 1, 1};
    for (int round = 0; round < most_rounds; ++round) {
      Vector residual = matrix_.residual(b, x);
      if (round == 0) result.first_backward_error = backward_error(b, x, residual);
      const Vector correction = factors_.solve(std::move(residual));
      const Change now = change_by(correction, x, b);
      result.forward_error = now.of_x;
      result.change = now.above_noise;
      const bool has_stalled = round > 2 && now.above_noise >= before.above_noise / 2;
      if (has_stalled || !std::isfinite(now.above_noise)) break;
      for (std::int64_t i = 0; i < matrix_.n; ++i) x[i] = x[i] + correction[i];
      if (now.of_rows * now.of_rows <= DBL_EPSILON * std::min(before.of_rows, 1.0)) {
        result.forward_error *= now.of_rows / before.of_rows;
        break;
      }
      before = now;
    }
    return result;
  }

  /// Products of norms take long double's range.
  double backward_error(const Vector& b, const Vector& x, const Vector& residual) const {
    const double x_norm = largest(moduli(x));
    if (!std::isfinite(x_norm)) return NAN;
    double error = 0;
    for (std::int64_t i = 0; i < matrix_.n; ++i) {
      const long double bound = norms_[i] * x_norm + modulus(b[i]);
      double miss = modulus(residual[i]);
      if (bound > 0 && bound < DBL_MIN) miss += DBL_TRUE_MIN;  // which underflow may have lost
      if (miss != 0) error = worse(error, static_cast<double>(miss / bound));
    }
    return error;
  }

 private:
  /// Each includes those before it. Unknowns that should be 0 never settle by their own terms.
  struct Change {
    double of_x;
    double above_noise;
    double of_rows;
  };

  Change change_by(const Vector& correction, const Vector& x, const Vector& b) const {
    const Sizes steps = moduli(correction);
    const Sizes sizes = moduli(x);
    const Sizes moved = matrix_.terms(steps);
    const Sizes terms = matrix_.terms(sizes);
    const double x_norm = largest(sizes);
    const double step = largest(steps);
    const double of_x = step == 0 ? 0 : step / x_norm;
    Change change{of_x, of_x, of_x};
    for (std::int64_t i = 0; i < matrix_.n; ++i) {
      const double own = terms[i] + modulus(b[i]);
      const auto noise = static_cast<double>(norms_[i] * x_norm * DBL_EPSILON);
      raise_to_ratio(change.above_noise, moved[i], own + noise);
      raise_to_ratio(change.of_rows, moved[i], own);
    }
    return change;
  }

  const LoneMatrix<Wide>& matrix_;
  const LoneFactors& factors_;
  std::vector<long double> norms_;
};

}  // namespace wherry::detail::sparse
