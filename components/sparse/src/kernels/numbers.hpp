#pragma once

// Arithmetic on a `Real`, which is a float, a double or a SIMD vector of them, and on its complex.

#include <cmath>
#include <cstring>
#include <type_traits>

#include "kernels/job.hpp"

namespace wherry::detail::sparse {

template <class Real>
struct alignas(sizeof(Real) <= 8 ? 2 * sizeof(Real) : sizeof(Real)) Complex {
  Real re;
  Real im;
};

template <class Real, bool is_complex>
using ValueOf = std::conditional_t<is_complex, Complex<Real>, Real>;

template <class Real>
WHERRY_SPARSE_INLINE Real larger(Real a, Real b) {
  return b > a ? b : a;
}

template <class Real>
WHERRY_SPARSE_INLINE Real smaller(Real a, Real b) {
  return b < a ? b : a;
}

/// The larger, or NaN if either is.
template <class Real>
WHERRY_SPARSE_INLINE Real worse(Real a, Real b) {
  return b == b ? larger(a, b) : b;  // NOLINT(misc-redundant-expression)
}

template <class Real>
WHERRY_SPARSE_INLINE Real magnitude(Real a) {
  if constexpr (std::is_floating_point_v<Real>) {
    return std::fabs(a);
  } else {
    using Bits = decltype(a < Real{});
    return reinterpret_cast<Real>(reinterpret_cast<Bits>(a) & ~reinterpret_cast<Bits>(-Real{}));
  }
}

// Bounds on the modulus, exact for reals and within √2 otherwise. They need no root and cannot
// underflow.

template <class Real>
WHERRY_SPARSE_INLINE Real at_least(Real a) {
  return magnitude(a);
}
template <class Real>
WHERRY_SPARSE_INLINE Real at_least(const Complex<Real>& a) {
  return larger(magnitude(a.re), magnitude(a.im));
}
template <class Real>
WHERRY_SPARSE_INLINE Real at_most(Real a) {
  return magnitude(a);
}
template <class Real>
WHERRY_SPARSE_INLINE Real at_most(const Complex<Real>& a) {
  return magnitude(a.re) + magnitude(a.im);
}

/// NaN unless `a` is finite, and else 0.
template <class Real>
WHERRY_SPARSE_INLINE Real taint(Real a) {
  return a * Real{};
}

/// The power of two that takes `size` to between 1/2 and 1, as far as a double allows.
WHERRY_SPARSE_INLINE double normaliser(double size) {
  int exponent = 0;
  std::frexp(size, &exponent);
  return std::ldexp(1.0, -larger(-1000, -larger(-1000, -exponent)));
}

/// The verdict that sends a system on to other pivots.
template <class Real>
WHERRY_SPARSE_INLINE Real unsuited() {
  return Real{} + NAN;
}

/// largest = max(largest, a / b), where 0 / 0 is 0.
template <class Real>
WHERRY_SPARSE_INLINE void raise_to_ratio(Real& largest, Real a, Real b) {
  if constexpr (std::is_floating_point_v<Real>) {
    if (a > largest * b) largest = a / b;  // a rare division
  } else {
    largest = larger(largest, a / b);  // which ignores NaN
  }
}

template <class Real>
WHERRY_SPARSE_INLINE Complex<Real> operator+(const Complex<Real>& a, const Complex<Real>& b) {
  return {a.re + b.re, a.im + b.im};
}
template <class Real>
WHERRY_SPARSE_INLINE Complex<Real> operator*(const Complex<Real>& a, const Complex<Real>& b) {
  return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
}

/// sum -= a * b
template <class Real>
WHERRY_SPARSE_INLINE void subtract(Real& sum, Real a, Real b) {
  sum -= a * b;
}
template <class Real>
WHERRY_SPARSE_INLINE void subtract(Complex<Real>& sum, const Complex<Real>& a,
                                   const Complex<Real>& b) {
  sum = {sum.re - a.re * b.re + a.im * b.im, sum.im - a.re * b.im - a.im * b.re};
}

/// Of floats, the leading twelve bits, whose products are exact.
template <class Real>
WHERRY_SPARSE_INLINE Real leading_half(Real a) {
  using Bits =
      std::conditional_t<std::is_floating_point_v<Real>, std::int32_t, decltype(a < Real{})>;
  static_assert(sizeof(Bits) == sizeof(Real));
  Bits bits;
  memcpy(&bits, &a, sizeof a);
  bits &= ~0xfff;
  memcpy(&a, &bits, sizeof a);
  return a;
}

/// sum + rest -= a * b, with half as many bits again as floats have.
template <class Real>
WHERRY_SPARSE_INLINE void subtract_precisely(Real& sum, Real& rest, Real a, Real b) {
  const Real a_high = leading_half(a);
  const Real b_high = leading_half(b);
  const Real product = a_high * b_high;
  const Real total = sum - product;
  const Real taken = sum - total;
  rest += (sum - (total + taken)) + (taken - product) - (a_high * (b - b_high) + (a - a_high) * b);
  sum = total;
}
template <class Real>
WHERRY_SPARSE_INLINE void subtract_precisely(Complex<Real>& sum, Complex<Real>& rest,
                                             const Complex<Real>& a, const Complex<Real>& b) {
  subtract_precisely(sum.re, rest.re, a.re, b.re);
  subtract_precisely(sum.re, rest.re, -a.im, b.im);
  subtract_precisely(sum.im, rest.im, a.re, b.im);
  subtract_precisely(sum.im, rest.im, a.im, b.re);
}

template <class Real>
WHERRY_SPARSE_INLINE Real reciprocal(Real a) {
  return (Real{} + 1) / a;
}
/// Not finite where the square leaves the range, which hands the system to KLU.
template <class Real>
WHERRY_SPARSE_INLINE Complex<Real> reciprocal(const Complex<Real>& a) {
  const Real square = a.re * a.re + a.im * a.im;
  const Real scale = reciprocal(square) + taint(square);
  return {a.re * scale, -a.im * scale};
}

template <class Real, class Part>
WHERRY_SPARSE_INLINE Real scaled(Part a, Real by) {
  return a * by;
}
template <class Real, class Part>
WHERRY_SPARSE_INLINE Complex<Real> scaled(const Complex<Part>& a, Real by) {
  return {a.re * by, a.im * by};
}

template <class Real>
WHERRY_SPARSE_INLINE Real conjugate_if(bool /*conjugates*/, Real a) {
  return a;
}
template <class Real>
WHERRY_SPARSE_INLINE Complex<Real> conjugate_if(bool conjugates, const Complex<Real>& a) {
  return {a.re, a.im * (conjugates ? Real{} - 1 : Real{} + 1)};
}

}  // namespace wherry::detail::sparse
