#pragma once

#include <cstdint>

namespace wherry::detail::sparse {

enum class Scalar { float32, float64, complex64, complex128 };

constexpr bool is_complex(Scalar scalar) {
  return scalar == Scalar::complex64 || scalar == Scalar::complex128;
}

constexpr std::int64_t real_size(Scalar scalar) {
  return scalar == Scalar::float32 || scalar == Scalar::complex64 ? 4 : 8;
}

constexpr std::int64_t size_of(Scalar scalar) {
  return real_size(scalar) * (is_complex(scalar) ? 2 : 1);
}

template <class Real, bool complex>
struct ScalarType {
  using real = Real;
  static constexpr bool is_complex = complex;
};

/// Returns `fn(ScalarType<...>{})`.
template <class Fn>
decltype(auto) with_type_of(Scalar scalar, const Fn& fn) {
  if (scalar == Scalar::float32) return fn(ScalarType<float, false>{});
  if (scalar == Scalar::float64) return fn(ScalarType<double, false>{});
  if (scalar == Scalar::complex64) return fn(ScalarType<float, true>{});
  return fn(ScalarType<double, true>{});
}

}  // namespace wherry::detail::sparse
