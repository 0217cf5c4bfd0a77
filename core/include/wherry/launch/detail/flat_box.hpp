#pragma once

// Which points each thread of a device's loop takes.

#include <algorithm>
#include <cstdint>
#include <utility>
#include <wherry/launch/detail/radix.hpp>
#include <wherry/space/detail/parts.hpp>

namespace wherry::detail {

template <class Tag, class Functor, class... Arguments>
KOKKOS_FORCEINLINE_FUNCTION void call_tagged(const Functor& functor, Arguments&&... arguments) {
  if constexpr (std::is_void_v<Tag>) {
    functor(arguments...);
  } else {
    functor(Tag{}, arguments...);
  }
}

template <class Tag = void, class Index = std::int64_t>
struct FlatRange {
  std::int64_t begin;
  std::int64_t length;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t count() const { return length; }

  template <class Functor, class... Rest>
  KOKKOS_FORCEINLINE_FUNCTION void visit(std::int64_t number, const Functor& functor,
                                         Rest&&... rest) const {
    call_tagged<Tag>(functor, static_cast<Index>(begin + number), rest...);
  }
};

/// Kokkos's own device tiles coalesce only for `LayoutLeft`, and its 64-bit index arithmetic costs
/// a stencil a quarter of its speed. Here neighbouring threads take neighbouring points along
/// whichever end of the index is contiguous, for any extents.
///
/// In a large box a thread takes several points along the second dimension, since starting a block
/// takes longer than a light kernel's work. Where rows are long, those points are neighbours and
/// so are a block's warps along the third dimension. A stencil then finds most of its data in the
/// first-level cache.
template <int N, class Tag = void, class Index = std::int64_t>
class FlatBox {
 public:
  /// So that a thread finds its points in 32 bits.
  static constexpr std::int64_t most_points = std::int64_t{1} << 30;

  FlatBox(const std::int64_t* lower, const std::int64_t* upper, bool last_is_fastest)
      : last_is_fastest_(last_is_fastest) {
    std::int64_t points = 1;
    std::int64_t digits[N];
    for (int n = 0; n < N; ++n) {
      const int d = last_is_fastest ? N - 1 - n : n;
      lower_[d] = lower[d];
      points *= digits[n] = upper[d] - lower[d];
      extents_[n] = static_cast<std::uint32_t>(digits[n]);
    }
    const auto parts = [](std::int64_t whole, int bits) { return parts_of(whole, 1 << bits); };
    const auto wastes_little = [&](std::int64_t used, std::int64_t taken, int bits) {
      return (parts(taken, bits) << bits) - used <= used / 8;
    };
    // A warp begins at a multiple of 8, as its data is likely to, and not one past a halo.
    const auto skipped = static_cast<std::uint32_t>(lower[last_is_fastest ? N - 1 : 0] & 7);
    const bool is_large = points >= 1 << 22;
    if (is_large && wastes_little(digits[0], digits[0] + skipped, 5)) {
      skipped_ = skipped;
      digits[0] = parts(digits[0] + skipped, lane_bits_ = 5);
      digits[1] = parts(digits[1], spacing_bits_ = 2);
      reach_ = 1U << spacing_bits_;
      if constexpr (N > 2) {
        if (wastes_little(digits[2], digits[2], 2)) digits[2] = parts(digits[2], layer_bits_ = 2);
      }
    } else if (is_large) {
      step_ = static_cast<std::uint32_t>(digits[1] = parts(digits[1], 1));
      reach_ = 2 * step_;
    }
    radix_ = Radix<N>(digits);
    count_ = radix_.points() << (lane_bits_ + layer_bits_);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t count() const { return count_; }

  template <class Functor>
  KOKKOS_FORCEINLINE_FUNCTION void visit(std::int64_t thread, const Functor& functor) const {
    const auto number = static_cast<std::uint32_t>(thread);
    const auto bits = [&](int first, int count) { return number >> first & ((1U << count) - 1); };
    std::uint32_t at[N];
    radix_.split_narrow(number >> (lane_bits_ + layer_bits_), at);
    at[0] = (at[0] << lane_bits_ | bits(0, lane_bits_)) - skipped_;  // which may wrap around
    at[1] <<= spacing_bits_;
    bool is_within = at[0] < extents_[0];
    if constexpr (N > 2) {
      at[2] = at[2] << layer_bits_ | bits(lane_bits_, layer_bits_);
      is_within &= at[2] < extents_[2];
    }
    if (!is_within) return;
    const std::uint32_t end = at[1] + reach_ < extents_[1] ? at[1] + reach_ : extents_[1];
    WHERRY_NOT_UNROLLED
    for (; at[1] < end; at[1] += step_) call(at, functor, std::make_integer_sequence<int, N>{});
  }

 private:
  template <class Functor, int... d>
  KOKKOS_FORCEINLINE_FUNCTION void call(const std::uint32_t* at, const Functor& functor,
                                        std::integer_sequence<int, d...> /*dimensions*/) const {
    call_tagged<Tag>(functor,
                     static_cast<Index>(lower_[d] + (last_is_fastest_ ? at[N - 1 - d] : at[d]))...);
  }

  std::int64_t lower_[N];
  std::uint32_t extents_[N];  // the fastest first
  Radix<N> radix_;
  std::int64_t count_;
  std::uint32_t skipped_ = 0;
  // Along the second dimension: between a thread's points, and from its first to beyond its last.
  std::uint32_t step_ = 1;
  std::uint32_t reach_ = 1;
  // The logarithms of a tile's extents.
  int lane_bits_ = 0;
  int spacing_bits_ = 0;
  int layer_bits_ = 0;
  bool last_is_fastest_;
};

}  // namespace wherry::detail
