#pragma once

// Everyday names of current Kokkos, for the versions that lack them.

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <string>
#include <wherry/space/detail/kokkos_compat.hpp>

namespace wherry::kokkos {

/// @addtogroup newer_names
/// @{

#if KOKKOS_VERSION < 30700
/// @cond
static_assert(detail::compat::device_calls_constexpr, "wherry: give nvcc --expt-relaxed-constexpr");

// Kokkos has some of them for complex numbers.
using Kokkos::abs, Kokkos::exp, Kokkos::log, Kokkos::pow, Kokkos::sqrt;
using Kokkos::acos, Kokkos::asin, Kokkos::atan, Kokkos::cos, Kokkos::sin, Kokkos::tan;
using Kokkos::acosh, Kokkos::asinh, Kokkos::atanh, Kokkos::cosh, Kokkos::sinh, Kokkos::tanh;

using std::abs, std::fabs, std::fdim, std::fma, std::fmax, std::fmin, std::fmod, std::remainder;
using std::acos, std::asin, std::atan, std::atan2, std::cos, std::sin, std::tan;
using std::acosh, std::asinh, std::atanh, std::cosh, std::sinh, std::tanh;
using std::cbrt, std::hypot, std::pow, std::sqrt;
using std::ceil, std::floor, std::nearbyint, std::round, std::trunc;
using std::copysign, std::isfinite, std::isinf, std::isnan, std::nan, std::nextafter, std::signbit;
using std::erf, std::erfc, std::lgamma, std::tgamma;
using std::exp, std::exp2, std::expm1, std::log, std::log10, std::log1p, std::log2, std::logb;
using std::llround, std::lround, std::rint;

using ::acosf, ::asinf, ::atan2f, ::atanf, ::cosf, ::coshf, ::sinf, ::sinhf, ::tanf, ::tanhf;
using ::cbrtf, ::erfcf, ::erff, ::exp2f, ::expf, ::hypotf, ::log10f, ::log2f, ::logf, ::powf,
    ::sqrtf;
using ::ceilf, ::copysignf, ::fabsf, ::floorf, ::fmaf, ::fmaxf, ::fminf, ::fmodf, ::roundf,
    ::truncf;
using ::expm1f, ::log1pf;
/// @endcond

/// Returns the smaller of two values, compared by `less`.
template <class T, class Less>
KOKKOS_FUNCTION constexpr const T& min(const T& a, const T& b, Less less) {
  return less(b, a) ? b : a;
}
/// Returns the smaller of two values.
template <class T>
KOKKOS_FUNCTION constexpr const T& min(const T& a, const T& b) {
  return b < a ? b : a;
}
/// Returns the smallest value of a list that is not empty.
template <class T>
KOKKOS_FUNCTION constexpr T min(std::initializer_list<T> values) {
  T least = *values.begin();
  for (const T& value : values) least = kokkos::min(least, value);
  return least;
}

/// Returns the larger of two values, compared by `less`.
template <class T, class Less>
KOKKOS_FUNCTION constexpr const T& max(const T& a, const T& b, Less less) {
  return less(a, b) ? b : a;
}
/// Returns the larger of two values.
template <class T>
KOKKOS_FUNCTION constexpr const T& max(const T& a, const T& b) {
  return a < b ? b : a;
}
/// Returns the largest value of a list that is not empty.
template <class T>
KOKKOS_FUNCTION constexpr T max(std::initializer_list<T> values) {
  T most = *values.begin();
  for (const T& value : values) most = kokkos::max(most, value);
  return most;
}

/// Returns the smaller and the larger of two values.
template <class T>
KOKKOS_FUNCTION constexpr Kokkos::pair<const T&, const T&> minmax(const T& a, const T& b) {
  return {b < a ? b : a, b < a ? a : b};
}

/// Returns `value`, limited to the range from `low` to `high`.
template <class T>
KOKKOS_FUNCTION constexpr const T& clamp(const T& value, const T& low, const T& high) {
  return value < low ? low : high < value ? high : value;
}

/// Atomically adds 1 to `*value`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_inc(T* value) {
  Kokkos::atomic_increment(value);
}
/// Atomically subtracts 1 from `*value`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void atomic_dec(T* value) {
  Kokkos::atomic_decrement(value);
}

/// Returns the number of threads of the default host execution space.
// NOLINTNEXTLINE(readability-static-accessed-through-instance): it is static only in Kokkos 3
inline int num_threads() { return Kokkos::DefaultHostExecutionSpace().concurrency(); }
#endif

#if KOKKOS_VERSION < 40000
/// @cond
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name
#define WHERRY_NUMBER(name, digits)                              \
  template <class Real>                                          \
  inline constexpr Real name##_v = static_cast<Real>(digits##L); \
  inline constexpr double name = digits;
// NOLINTEND(bugprone-macro-parentheses)

namespace numbers {
WHERRY_NUMBER(e, 2.718281828459045235360287471352662498)
WHERRY_NUMBER(log2e, 1.442695040888963407359924681001892137)
WHERRY_NUMBER(log10e, 0.434294481903251827651128918916605082)
WHERRY_NUMBER(pi, 3.141592653589793238462643383279502884)
WHERRY_NUMBER(inv_pi, 0.318309886183790671537767526745028724)
WHERRY_NUMBER(inv_sqrtpi, 0.564189583547756286948079451560772586)
WHERRY_NUMBER(ln2, 0.693147180559945309417232121458176568)
WHERRY_NUMBER(ln10, 2.302585092994045684017991454684364208)
WHERRY_NUMBER(sqrt2, 1.414213562373095048801688724209698079)
WHERRY_NUMBER(sqrt3, 1.732050807568877293527446341505872367)
WHERRY_NUMBER(inv_sqrt3, 0.577350269189625764509148780501957456)
WHERRY_NUMBER(egamma, 0.577215664901532860606512090082402431)
WHERRY_NUMBER(phi, 1.618033988749894848204586834365638118)
}  // namespace numbers
#undef WHERRY_NUMBER
/// @endcond

/// The type of `Kokkos::ALL`.
using ALL_t = std::decay_t<decltype(Kokkos::ALL)>;
/// The memory space that migrates between the host and the device.
using SharedSpace = detail::compat::SharedSpace;
/// The pinned host memory space that the device can reach too.
using SharedHostPinnedSpace = detail::compat::SharedHostPinnedSpace;
#endif

#if KOKKOS_VERSION < 40200
/// Prints as `std::printf` does, from the host or from a kernel.
template <class... Arguments>
KOKKOS_FORCEINLINE_FUNCTION void printf(const char* format, Arguments... arguments) {
  if constexpr (sizeof...(Arguments) == 0) {
    ::printf("%s", format);
  } else {
    ::printf(format, arguments...);
  }
}

/// Returns `1 / sqrt(x)`.
template <class Real>
KOKKOS_FUNCTION auto rsqrt(Real x) {
  return 1 / std::sqrt(x);
}
#endif

#if KOKKOS_VERSION < 40300
/// Exchanges two values.
template <class T>
KOKKOS_FUNCTION constexpr void kokkos_swap(T& a, T& b) {
  T first = static_cast<T&&>(a);
  a = static_cast<T&&>(b);
  b = static_cast<T&&>(first);
}
/// Exchanges the elements of two arrays.
template <class T, std::size_t count>
KOKKOS_FUNCTION constexpr void kokkos_swap(T (&a)[count], T (&b)[count]) {
  for (std::size_t i = 0; i < count; ++i) kokkos::kokkos_swap(a[i], b[i]);
}
#endif

/// @}

}  // namespace wherry::kokkos
