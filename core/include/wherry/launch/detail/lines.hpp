#pragma once

#include <algorithm>
#include <wherry/launch/detail/flat_box.hpp>

namespace wherry::detail {

/// Cuts a box or a range into lines of points, for the threads of a device's reduction.
///
/// A line steps along one dimension, so a thread divides only once for it, and its loads overlap.
/// The lines of a warp interleave, and so cover one stretch of memory together.
template <int N, class Tag, class Index>
class Lines {
 public:
  static constexpr int rank = N;

  Lines(const std::int64_t* lower, const std::int64_t* upper, bool last_is_fastest)
      : last_is_fastest_(last_is_fastest) {
    for (int d = 0; d < N; ++d) {
      lower_[d] = lower[d];
      extents_[dimension(d)] = std::max<std::int64_t>(upper[d] - lower[d], 0);
    }
  }

  /// Makes lines that so many threads can share about equally.
  void divide(std::int64_t threads) {
    const std::int64_t points = Radix<N>(extents_).points();
    if (points == 0) return;
    // Along the fastest dimension that gives a warp several turns.
    int along = 0;
    std::int64_t faster = 1;
    while (along + 1 < N && faster * extents_[along] < 8 * warp) faster *= extents_[along++];
    while (faster << step_bits_ < warp) ++step_bits_;
    along_ = dimension(along);
    extent_ = extents_[along];

    const std::int64_t share = parts_of(points, threads);
    const std::int64_t turns = parts_of(extent_, std::int64_t{1} << step_bits_);
    const std::int64_t stretches = parts_of(turns, parts_of(share, parts_of(share, longest)));
    length_ = static_cast<int>(parts_of(turns, stretches));
    std::int64_t starts[N];
    std::copy_n(extents_, N, starts);
    starts[along] = stretches << step_bits_;
    radix_ = Radix<N>(starts);
    count_ = radix_.points();
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t count() const { return count_; }

  /// Calls the functor for each point of the line.
  template <class Functor, class... Rest>
  KOKKOS_FORCEINLINE_FUNCTION void visit(std::int64_t line, const Functor& functor,
                                         Rest&&... rest) const {
    walk(std::make_integer_sequence<int, N>{}, line, functor, rest...);
  }

 private:
  static constexpr int warp = 32;
  static constexpr int longest = 16;

  /// The dimension that is the `n`th fastest, and the other way round.
  int dimension(int n) const { return last_is_fastest_ ? N - 1 - n : n; }

  template <int... d, class Functor, class... Rest>
  KOKKOS_FORCEINLINE_FUNCTION void walk(std::integer_sequence<int, d...> /*dimensions*/,
                                        std::int64_t line, const Functor& functor,
                                        Rest&... rest) const {
    std::int64_t digits[N];
    radix_.split(line, digits);
    const std::int64_t at[] = {(last_is_fastest_ ? digits[N - 1 - d] : digits[d])...};
    const bool steps[] = {(N == 1 || d == along_)...};
    const int step = N == 1 ? warp : 1 << step_bits_;
    const std::int64_t digit = ((steps[d] ? at[d] : 0) + ...);
    const std::int64_t start = (digit & -step) * length_ + (digit & (step - 1));
    const std::int64_t left = (extent_ - start + step - 1) >> step_bits_;
    const int length = left < length_ ? static_cast<int>(left) : length_;
    const std::int64_t first[] = {(lower_[d] + (steps[d] ? start : at[d]))...};
    for (int k = 0; k < length; ++k)
      call_tagged<Tag>(functor, static_cast<Index>(first[d] + k * (steps[d] ? step : 0))...,
                       rest...);
  }

  std::int64_t lower_[N];
  std::int64_t extents_[N];  // the fastest first
  Radix<N> radix_;
  std::int64_t count_ = 0;
  std::int64_t extent_ = 0;  // of the dimension that the lines run along
  int along_ = 0;
  int step_bits_ = 0;
  int length_ = 0;
  bool last_is_fastest_;
};

}  // namespace wherry::detail
