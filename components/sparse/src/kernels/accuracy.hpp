#pragma once

// What all methods share in deciding that x has correct digits.

#include <cfloat>

#include "kernels/numbers.hpp"

namespace wherry::detail::sparse {

/// The largest estimated error of a solved x. The promise is ten times that.
inline constexpr double most_forward_error = 1e-3;

template <class Part>
struct Precision {
  static constexpr bool is_single = sizeof(Part) == 4;
  static constexpr Part epsilon = is_single ? FLT_EPSILON : DBL_EPSILON;
  static constexpr Part root_epsilon = is_single ? 0x1.6ap-12 : 0x1p-26;
  static constexpr Part least = is_single ? FLT_MIN : DBL_MIN;
};

/// Above this, rounding the values to their type, or factoring them in double, can make a matrix
/// singular.
constexpr double most_condition(Scalar scalar) {
  return real_size(scalar) == 4 ? 0.5 / FLT_EPSILON : 0.01 / DBL_EPSILON;
}

/// A fixed random number. It is never near 0, so that no row is overlooked, and its mean is 1/4,
/// so that errors of one sign add up.
template <class Part>
WHERRY_SPARSE_INLINE Part random_part(std::uint32_t key) {
  key = (key ^ key >> 15) * 0x9e3779b1U;
  key = (key ^ key >> 16) * 0xc2b2ae3dU;
  const Part uniform = static_cast<Part>(static_cast<std::int32_t>(key)) * Part{0x1p-31};
  return uniform + std::copysign(Part{0.5}, uniform) + Part{0.25};
}

/// Row i of a probe: a right-hand side whose solution shows how the matrix amplifies errors.
template <class Part, bool is_complex>
WHERRY_SPARSE_INLINE ValueOf<Part, is_complex> probe_weight(std::int64_t i, int probe) {
  const auto key = static_cast<std::uint32_t>(i + 1) * 0x85ebca77U + probe * 0x27d4eb2fU;
  if constexpr (is_complex) {
    return {random_part<Part>(key), random_part<Part>(~key)};
  } else {
    return random_part<Part>(key);
  }
}

}  // namespace wherry::detail::sparse
