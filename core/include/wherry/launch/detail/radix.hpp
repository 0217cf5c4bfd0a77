#pragma once

#include <cstdint>
#include <wherry/space/detail/kokkos_compat.hpp>

namespace wherry::detail {

/// Divides numbers below 2^31 by a constant, with one multiplication and a shift.
class Divider {
 public:
  static constexpr std::int64_t limit = std::int64_t{1} << 31;

  Divider() = default;
  explicit Divider(std::int64_t divisor) {
    while ((std::int64_t{1} << (shift_ - 31)) < divisor) ++shift_;
    multiplier_ =
        static_cast<std::uint32_t>(((std::uint64_t{1} << shift_) + divisor - 1) / divisor);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::uint32_t quotient(std::uint32_t number) const {
    return static_cast<std::uint32_t>(std::uint64_t{number} * multiplier_ >> shift_);
  }

 private:
  std::uint32_t multiplier_ = 0;
  int shift_ = 31;
};

/// Turns the number of a point in a box into an index for each dimension, the fastest first.
template <int N>
class Radix {
 public:
  Radix() = default;
  explicit Radix(const std::int64_t* extents) {
    for (int n = 0; n < N; ++n) points_ *= extents_[n] = extents[n];
    if (points_ > 0 && points_ < Divider::limit) {
      for (int n = 0; n < N; ++n) dividers_[n] = Divider(extents_[n]);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t points() const { return points_; }
  KOKKOS_FORCEINLINE_FUNCTION const std::int64_t* extents() const { return extents_; }

  KOKKOS_FORCEINLINE_FUNCTION void split(std::int64_t point, std::int64_t (&digits)[N]) const {
    if (points_ < Divider::limit) {
      split_narrow(static_cast<std::uint32_t>(point), digits);
    } else {
      for (int n = 0; n < N - 1; point /= extents_[n++]) digits[n] = point % extents_[n];
      digits[N - 1] = point;
    }
  }

  /// For fewer points than a `Divider`'s limit.
  template <class Digit>
  KOKKOS_FORCEINLINE_FUNCTION void split_narrow(std::uint32_t rest, Digit (&digits)[N]) const {
    for (int n = 0; n < N - 1; ++n) {
      const std::uint32_t above = dividers_[n].quotient(rest);
      digits[n] = rest - above * static_cast<std::uint32_t>(extents_[n]);
      rest = above;
    }
    digits[N - 1] = rest;
  }

 private:
  std::int64_t extents_[N] = {};
  Divider dividers_[N];
  std::int64_t points_ = 1;
};

}  // namespace wherry::detail
