#include "direct/single_system.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

#include "kernels/numbers.hpp"

namespace wherry::detail::sparse {
namespace {

constexpr int most_refinements = 3;
constexpr double epsilon = std::numeric_limits<double>::epsilon();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

double modulus(double a) { return std::abs(a); }
double modulus(const Complex<double>& a) {
  const double square = a.re * a.re + a.im * a.im;
  return std::isnormal(square) ? std::sqrt(square) : std::hypot(a.re, a.im);
}

bool is_finite(double a) { return std::isfinite(a); }
bool is_finite(const Complex<double>& a) { return std::isfinite(a.re) && std::isfinite(a.im); }

/// Works in double precision, and checks x as the caller's type will hold it.
template <class Real, bool is_complex>
class SingleSystem {
  using Wide = ValueOf<double, is_complex>;
  using Vector = std::vector<Wide>;

 public:
  SingleSystem(const Problem& problem, const KluAnalysis& analysis, const LoneSystem& system)
      : problem_(problem),
        analysis_(analysis),
        system_(system),
        columns_(problem.structure->rows_of(system.op == Op::none)),
        n_(problem.structure->n),
        conjugates_(system.op == Op::adjoint) {}

  LoneResult solve(std::unique_ptr<KluFactors>& factors) {
    if (!read_matrix() || !has_finite_b()) return give_up(Status::non_finite);
    for (const double threshold : {problem_.pivot_threshold(), 1.0}) {
      if (factors == nullptr || threshold == 1) {
        factors = KluFactors::of(analysis_, reinterpret_cast<const double*>(matrix_.data()),
                                 is_complex, threshold);
        result_.was_factored = true;
      }
      if (factors == nullptr) return give_up(Status::singular);
      solve_columns(*factors);
      if (result_.status == Status::solved) break;
      if (result_.error <= problem_.limits.backward_error && !has_cancelled(*factors)) break;
    }
    return result_;
  }

 private:
  /// Such a pivot is rounding noise, whether or not b shows it.
  static bool has_cancelled(const KluFactors& factors) {
    return factors.least_pivot_share() < 100 * epsilon;
  }

  struct Check {
    double error;
    bool is_ill;
  };

  static Real* parts(const Rows& rows, std::int64_t i, std::int64_t r) {
    return reinterpret_cast<Real*>(rows.data) +
           (i * rows.element + r * rows.column) * (is_complex ? 2 : 1);
  }
  static Wide load(const Real* at) {
    if constexpr (is_complex) {
      return {at[0], at[1]};
    } else {
      return at[0];
    }
  }
  static void store(Real* at, const Wide& value) {
    if constexpr (is_complex) {
      at[0] = static_cast<Real>(value.re);
      at[1] = static_cast<Real>(value.im);
    } else {
      at[0] = static_cast<Real>(value);
    }
  }
  static double rounded(double value) {
    const volatile auto narrow = static_cast<Real>(value);  // GCC 12 drops a pair of such casts
    return narrow;
  }
  static Complex<double> rounded(const Complex<double>& value) {
    return {rounded(value.re), rounded(value.im)};
  }

  bool read_matrix() {
    const Indices& next = problem_.structure->next_duplicate;
    matrix_.resize(columns_.entries.size());
    for (std::size_t e = 0; e < matrix_.size(); ++e) {
      for (auto k = columns_.entries[e]; k >= 0; k = next.empty() ? -1 : next[k])
        matrix_[e] = rounded(matrix_[e] + load(parts(system_.values, k, 0)));
      if (!is_finite(matrix_[e])) return false;
    }
    return true;
  }

  bool has_finite_b() const {
    for (std::int64_t r = 0; r < system_.right_hand_sides; ++r) {
      for (std::int64_t i = 0; i < n_; ++i) {
        if (!is_finite(load(parts(system_.b, i, r)))) return false;
      }
    }
    return true;
  }

  LoneResult give_up(Status status) {
    for (std::int64_t r = 0; r < system_.right_hand_sides; ++r) {
      for (std::int64_t i = 0; i < n_; ++i)
        std::fill_n(parts(system_.x, i, r), is_complex ? 2 : 1, static_cast<Real>(not_a_number));
    }
    return {status, not_a_number, false, result_.was_factored};
  }

  /// Leaves the residual in its place. A strict check goes by each row's own terms, which no other
  /// unknown can inflate. Products of norms take long double's range.
  Check check(const Vector& b, const Vector& x, Vector& residual, bool is_strict) const {
    residual = b;
    std::vector<long double> terms(is_strict ? n_ : 0);
    double x_norm = 0;
    for (std::int64_t j = 0; j < n_; ++j) {
      x_norm = worse(x_norm, modulus(x[j]));
      for (auto e = columns_.starts[j]; e < columns_.starts[j + 1]; ++e) {
        subtract(residual[columns_.indices[e]], matrix_[e], x[j]);
        if (is_strict) terms[columns_.indices[e]] += modulus(matrix_[e] * x[j]);
      }
    }
    if (!std::isfinite(x_norm)) return {not_a_number, false};
    Check found{0, true};
    for (std::int64_t i = 0; i < n_; ++i) {
      const long double reach = norms_[i] * x_norm;
      const long double b_size = modulus(b[i]);
      const long double bound = (is_strict ? terms[i] : reach) + b_size;
      double miss = modulus(residual[i]);
      if (bound > 0 && bound < std::numeric_limits<double>::min())
        miss += std::numeric_limits<double>::denorm_min();  // which underflow may have lost
      if (miss != 0) found.error = worse(found.error, static_cast<double>(miss / bound));
      found.is_ill &= reach > b_size * problem_.limits.amplification;
    }
    return found;
  }

  void solve_columns(const KluFactors& factors) {
    result_.status = has_cancelled(factors) ? Status::ill_conditioned : Status::solved;
    result_.error = 0;
    if (system_.right_hand_sides == 0) return;
    norms_.assign(n_, 0);
    for (std::size_t e = 0; e < matrix_.size(); ++e)
      norms_[columns_.indices[e]] += modulus(matrix_[e]);

    Vector b(n_);
    Vector x;
    Vector residual;
    for (std::int64_t r = 0; r < system_.right_hand_sides; ++r) {
      for (std::int64_t i = 0; i < n_; ++i)
        b[i] = conjugate_if(conjugates_, load(parts(system_.b, i, r)));
      x.assign(n_, Wide{});
      residual = b;
      Check found{};
      for (int round = 0; round <= most_refinements; ++round) {
        factors.solve(reinterpret_cast<double*>(residual.data()));
        for (std::int64_t i = 0; i < n_; ++i) x[i] = rounded(x[i] + residual[i]);
        found = check(b, x, residual, factors.growth() * std::sqrt(epsilon) > 1);
        result_.was_refined |= round > 0;
        if (std::isnan(found.error) || found.error <= problem_.limits.backward_error) break;
      }
      for (std::int64_t i = 0; i < n_; ++i)
        store(parts(system_.x, i, r), conjugate_if(conjugates_, x[i]));
      result_.error = worse(result_.error, found.error);
      if (found.is_ill) result_.status = Status::ill_conditioned;
    }
    const bool is_accurate = result_.error <= problem_.limits.backward_error;
    if (result_.status == Status::solved && !is_accurate) result_.status = Status::inaccurate;
  }

  const Problem& problem_;
  const KluAnalysis& analysis_;
  const LoneSystem& system_;
  const Compressed& columns_;  // of the operator
  std::int64_t n_;
  bool conjugates_;
  Vector matrix_;
  std::vector<long double> norms_;
  LoneResult result_;
};

}  // namespace

LoneResult solve_alone(const Problem& problem, const KluAnalysis& analysis,
                       const LoneSystem& system, std::unique_ptr<KluFactors>& factors) {
  return with_type_of(problem.scalar, [&](auto type) {
    using Type = decltype(type);
    return SingleSystem<typename Type::real, Type::is_complex>(problem, analysis, system)
        .solve(factors);
  });
}

}  // namespace wherry::detail::sparse
