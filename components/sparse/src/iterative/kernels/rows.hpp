#pragma once

// What the kernels on one large system share.

#include <Kokkos_Core.hpp>
#include <cfloat>
#include <cmath>

#include "iterative/algebra.hpp"
#include "kernels/numbers.hpp"

namespace wherry::detail::sparse::rowwise {

using Wide = Kokkos::complex<double>;

KOKKOS_INLINE_FUNCTION Complex<double> parts(double a) { return {a, 0}; }
KOKKOS_INLINE_FUNCTION Complex<double> parts(const Wide& a) { return {a.real(), a.imag()}; }
KOKKOS_INLINE_FUNCTION double conjugate(double a) { return a; }
KOKKOS_INLINE_FUNCTION Wide conjugate(const Wide& a) { return {a.real(), -a.imag()}; }
KOKKOS_INLINE_FUNCTION double modulus(double a) { return fabs(a); }
KOKKOS_INLINE_FUNCTION double modulus(const Wide& a) { return hypot(a.real(), a.imag()); }
KOKKOS_INLINE_FUNCTION double squared(double a) { return a * a; }
KOKKOS_INLINE_FUNCTION double squared(const Wide& a) {
  return a.real() * a.real() + a.imag() * a.imag();
}

template <class Value>
KOKKOS_INLINE_FUNCTION Value value_of(const Complex<double>& a) {
  if constexpr (std::is_same_v<Value, double>) {
    return a.re;
  } else {
    return {a.re, a.im};
  }
}

/// The identity if it is null.
template <class Value>
struct Diagonal {
  KOKKOS_FUNCTION Value times(std::int64_t i, const Value& a) const {
    return elements != nullptr ? elements[i] * a : a;
  }
  const Value* elements;
};

/// One column of one system in a caller's array, which may hold floats.
template <class Value>
struct Given {
  static constexpr int reals = std::is_same_v<Value, double> ? 1 : 2;

  KOKKOS_FUNCTION double part(std::int64_t i, int which) const {
    const std::int64_t at = i * stride * reals + which;
    return is_wide ? reinterpret_cast<double*>(data)[at] : reinterpret_cast<float*>(data)[at];
  }
  KOKKOS_FUNCTION Value operator[](std::int64_t i) const {
    return value_of<Value>({part(i, 0), part(i, reals - 1)});
  }
  KOKKOS_FUNCTION void set(std::int64_t i, const Complex<double>& to) const {
    for (int which = 0; which < reals; ++which) {
      const std::int64_t at = i * stride * reals + which;
      const double real = which == 0 ? to.re : to.im;
      if (is_wide) reinterpret_cast<double*>(data)[at] = real;
      if (!is_wide) reinterpret_cast<float*>(data)[at] = static_cast<float>(real);
    }
  }

  /// In the caller's precision, as the direct methods add duplicates.
  KOKKOS_FUNCTION Value sum(const Value& a, const Value& b) const {
    if (is_wide) return a + b;
    const volatile auto re = static_cast<float>(parts(a).re + parts(b).re);
    const volatile auto im = static_cast<float>(parts(a).im + parts(b).im);
    return value_of<Value>({re, im});
  }

  std::byte* data;
  std::int64_t stride;
  bool is_wide;
};

/// The scaled matrix: row i is `weights[i]` times the caller's, whose 1-norm is `norms[i]`.
template <class Value>
struct Scaled {
  /// Null if the pattern has no such place.
  KOKKOS_FUNCTION const Value* find(int i, int j) const {
    std::size_t begin = starts[i];
    for (std::size_t end = starts[i + 1]; begin < end;) {
      const std::size_t middle = begin + (end - begin) / 2;
      if (columns[middle] == j) return values + middle;
      if (columns[middle] < j) begin = middle + 1;
      if (columns[middle] > j) end = middle;
    }
    return nullptr;
  }

  KOKKOS_FUNCTION double size_of(const Value* x, int j) const {
    return units != nullptr ? modulus(x[j]) / units[j] : modulus(x[j]);
  }

  const std::size_t* starts;
  const int* columns;
  Value* values;
  double* norms;
  double* weights;
  const double* units = nullptr;  // of the unknowns in those norms, unless they are the caller's
};

/// The largest of each of a few numbers, which are at least 0. NaN counts as Inf.
struct Maxima {
  static constexpr int count = 6;

  KOKKOS_FUNCTION void raise(int which, double to) {
    if (!(to <= of[which])) of[which] = to <= DBL_MAX ? to : HUGE_VAL;
  }
  double of[count];
};

/// The numbers from `first_sum` on are added up instead.
template <class Row, int first_sum>
struct Maximise {
  using value_type = Maxima;
  KOKKOS_FUNCTION void init(Maxima& maxima) const { maxima = {}; }
  KOKKOS_FUNCTION void join(Maxima& maxima, const Maxima& other) const {
    for (int which = 0; which < Maxima::count; ++which)
      maxima.raise(which, other.of[which] + (which < first_sum ? 0 : maxima.of[which]));
  }
  KOKKOS_FUNCTION void operator()(std::int64_t i, Maxima& maxima) const {
    row(static_cast<int>(i), maxima);
  }
  Row row;
};

}  // namespace wherry::detail::sparse::rowwise
