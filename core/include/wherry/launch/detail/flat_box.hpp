#pragma once

#include <cstdint>
#include <utility>
#include <wherry/launch/policies.hpp>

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

/// Runs a functor over an `MDRange` from a one-dimensional range of device threads.
///
/// Kokkos's own device tiles coalesce only for `LayoutLeft`, and its 64-bit index arithmetic costs
/// a stencil a quarter of its speed. Here neighbouring threads take neighbouring points along
/// whichever end of the index is contiguous, for any extents.
template <class Functor, int N, class Tag>
class FlatBox {
 public:
  FlatBox(const Functor& functor, const TaggedMDRange<N, Tag>& range, bool last_is_fastest)
      : functor_(functor), lower_(range.lower), last_is_fastest_(last_is_fastest) {
    for (int n = 0; n < N; ++n) {
      const int d = last_is_fastest ? N - 1 - n : n;
      extents_[n] = range.upper[d] - range.lower[d];
      points_ *= extents_[n];
    }
    if (points_ > 0 && points_ < Divider::limit) {
      for (int n = 0; n < N; ++n) dividers_[n] = Divider(extents_[n]);
    }
    // Once the device is full, starting blocks takes longer than a light kernel's work.
    points_per_thread_ = points_ >= (1 << 22) ? 4 : 1;
  }

  std::int64_t threads() const {
    const std::int64_t per_gang = gang * points_per_thread_;
    return (points_ + per_gang - 1) / per_gang * gang;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t lane = thread & (gang - 1);
    std::int64_t point = (thread - lane) * points_per_thread_ + lane;
    for (int turn = 0; turn < points_per_thread_ && point < points_; ++turn, point += gang) {
      visit(point, std::make_integer_sequence<int, N>{});
    }
  }

 private:
  static constexpr std::int64_t gang = 64;  // threads that take neighbouring points

  template <int... d>
  KOKKOS_FORCEINLINE_FUNCTION void visit(std::int64_t point,
                                         std::integer_sequence<int, d...> /*dimensions*/) const {
    std::int64_t digits[N];
    if (points_ < Divider::limit) {
      auto rest = static_cast<std::uint32_t>(point);
      for (int n = 0; n < N - 1; ++n) {
        const std::uint32_t above = dividers_[n].quotient(rest);
        digits[n] = rest - above * static_cast<std::uint32_t>(extents_[n]);
        rest = above;
      }
      digits[N - 1] = rest;
    } else {
      for (int n = 0; n < N - 1; point /= extents_[n++]) digits[n] = point % extents_[n];
      digits[N - 1] = point;
    }
    const std::int64_t index[] = {lower_[d] +
                                  (last_is_fastest_ ? digits[N - 1 - d] : digits[d])...};
    if constexpr (std::is_void_v<Tag>) {
      functor_(index[d]...);
    } else {
      functor_(Tag{}, index[d]...);
    }
  }

  Functor functor_;
  Kokkos::Array<std::int64_t, N> lower_;
  std::int64_t extents_[N] = {};  // the fastest first
  Divider dividers_[N];
  std::int64_t points_ = 1;
  int points_per_thread_;
  bool last_is_fastest_;
};

}  // namespace wherry::detail
