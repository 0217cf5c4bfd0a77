#pragma once

// One system's matrix on the host, in double precision. `Wide` is a double or its complex.

#include <algorithm>

#include "kernels/numbers.hpp"
#include "pattern/structure.hpp"

namespace wherry::detail::sparse {

inline double modulus(double a) { return std::abs(a); }
inline double modulus(const Complex<double>& a) {
  const double square = a.re * a.re + a.im * a.im;
  return std::isnormal(square) ? std::sqrt(square) : std::hypot(a.re, a.im);
}

template <class Wide>
std::vector<double> moduli(const std::vector<Wide>& list) {
  std::vector<double> sizes(list.size());
  for (std::size_t i = 0; i < list.size(); ++i) sizes[i] = modulus(list[i]);
  return sizes;
}

/// NaN if any is.
inline double largest(const std::vector<double>& sizes) {
  double most = 0;
  for (const double size : sizes) most = worse(most, size);
  return most;
}

/// Of a caller's array, whose parts are `Real`.
template <class Real, bool is_complex>
struct Elements {
  using Wide = ValueOf<double, is_complex>;

  Wide load(std::int64_t i, std::int64_t r) const {
    if constexpr (is_complex) {
      return {at(i, r)[0], at(i, r)[1]};
    } else {
      return *at(i, r);
    }
  }
  void store(std::int64_t i, std::int64_t r, const Wide& value) const {
    const auto* const parts = reinterpret_cast<const double*>(&value);
    for (int p = 0; p < (is_complex ? 2 : 1); ++p) at(i, r)[p] = static_cast<Real>(parts[p]);
  }
  Real* at(std::int64_t i, std::int64_t r) const {
    return reinterpret_cast<Real*>(rows.data) +
           (i * rows.element + r * rows.column) * (is_complex ? 2 : 1);
  }

  static double rounded(double value) {
    const volatile auto narrow = static_cast<Real>(value);  // GCC 12 drops a pair of such casts
    return narrow;
  }
  static Complex<double> rounded(const Complex<double>& value) {
    return {rounded(value.re), rounded(value.im)};
  }

  Rows rows;
};

template <class Wide>
struct LoneMatrix {
  using Vector = std::vector<Wide>;
  using Sizes = std::vector<double>;

  /// Of A or its transpose. Duplicates add in the caller's precision.
  template <class Given>
  LoneMatrix(const Structure& structure, bool transposed, const Given& given)
      : columns(structure.rows_of(!transposed)), n(structure.n), values(columns.indices.size()) {
    for (std::int64_t e = 0; e < columns.starts[n]; ++e) {
      for (auto k = columns.entry(e); k >= 0; k = structure.duplicate_of(k))
        values[e] = Given::rounded(values[e] + given.load(k, 0));
    }
    sizes = moduli(values);
  }

  /// Calls `visit(row, column, entry)`.
  template <class Visit>
  void for_each_entry(const Visit& visit) const {
    for (std::int64_t j = 0; j < n; ++j) {
      for (auto e = columns.starts[j]; e < columns.starts[j + 1]; ++e)
        visit(columns.indices[e], j, e);
    }
  }

  std::int64_t zeros_on_diagonal() const {
    std::int64_t nonzeros = 0;
    for_each_entry([&](auto i, auto j, auto e) { nonzeros += i == j && sizes[e] != 0 ? 1 : 0; });
    return n - nonzeros;
  }

  /// |A| v
  Sizes terms(const Sizes& v) const {
    Sizes sums(n);
    for_each_entry([&](auto i, auto j, auto e) { sums[i] += sizes[e] * v[j]; });
    return sums;
  }

  /// b - A x, as if it were computed in twice the precision and then rounded.
  Vector residual(const Vector& b, const Vector& x) const {
    Vector sums = b;
    Vector errors(n);
    for_each_entry([&](auto i, auto j, auto e) { take(sums[i], errors[i], values[e], x[j]); });
    for (std::int64_t i = 0; i < n; ++i) sums[i] = sums[i] + errors[i];
    return sums;
  }

  const Compressed& columns;
  std::int64_t n;
  Vector values;
  Sizes sizes;  // their moduli

 private:
  /// sum -= a * b, and `error` collects what the product and the sum lose.
  static void take(double& sum, double& error, double a, double b) {
    const volatile double rounded = -a * b;  // and not fused into the sum
    const double product = rounded;
    const double total = sum + product;
    const double taken = total - sum;
    error += std::fma(-a, b, -product) + ((sum - (total - taken)) + (product - taken));
    sum = total;
  }
  static void take(Complex<double>& sum, Complex<double>& error, const Complex<double>& a,
                   const Complex<double>& b) {
    take(sum.re, error.re, a.re, b.re);
    take(sum.re, error.re, -a.im, b.im);
    take(sum.im, error.im, a.re, b.im);
    take(sum.im, error.im, a.im, b.re);
  }
};

}  // namespace wherry::detail::sparse
