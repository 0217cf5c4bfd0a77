#pragma once

#include <cstdint>
#include <utility>
#include <wherry/launch/detail/radix.hpp>
#include <wherry/launch/policies.hpp>

namespace wherry::detail {

/// Runs a functor over an `MDRange` from a one-dimensional range of device threads.
///
/// Kokkos's own device tiles coalesce only for `LayoutLeft`, and its 64-bit index arithmetic costs
/// a stencil a quarter of its speed. Here neighbouring threads take neighbouring points along
/// whichever end of the index is contiguous, for any extents.
template <class Functor, int N, class Tag, class Index = std::int64_t>
class FlatBox {
 public:
  FlatBox(const Functor& functor, const TaggedMDRange<N, Tag>& range, bool last_is_fastest)
      : functor_(functor), lower_(range.lower), last_is_fastest_(last_is_fastest) {
    std::int64_t extents[N];
    for (int n = 0; n < N; ++n) {
      const int d = last_is_fastest ? N - 1 - n : n;
      extents[n] = range.upper[d] - range.lower[d];
    }
    radix_ = Radix<N>(extents);
    // Once the device is full, starting blocks takes longer than a light kernel's work.
    points_per_thread_ = radix_.points() >= (1 << 22) ? 2 : 1;
  }

  std::int64_t threads() const {
    const std::int64_t per_group = group * points_per_thread_;
    return (radix_.points() + per_group - 1) / per_group * group;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t thread) const {
    const std::int64_t lane = thread & (group - 1);
    std::int64_t point = (thread - lane) * points_per_thread_ + lane;
    for (int turn = 0; turn < points_per_thread_ && point < radix_.points();
         ++turn, point += group) {
      visit(point, std::make_integer_sequence<int, N>{});
    }
  }

 private:
  static constexpr std::int64_t group = 128;  // threads that take neighbouring points

  template <int... d>
  KOKKOS_FORCEINLINE_FUNCTION void visit(std::int64_t point,
                                         std::integer_sequence<int, d...> /*dimensions*/) const {
    std::int64_t digits[N];
    radix_.split(point, digits);
    const Index index[] = {
        static_cast<Index>(lower_[d] + (last_is_fastest_ ? digits[N - 1 - d] : digits[d]))...};
    if constexpr (std::is_void_v<Tag>) {
      functor_(index[d]...);
    } else {
      functor_(Tag{}, index[d]...);
    }
  }

  Functor functor_;
  Kokkos::Array<std::int64_t, N> lower_;
  Radix<N> radix_;
  int points_per_thread_;
  bool last_is_fastest_;
};

template <class Index, class Functor, int N, class Tag>
FlatBox<Functor, N, Tag, Index> flat_box(const Functor& functor, const TaggedMDRange<N, Tag>& range,
                                         bool last_is_fastest) {
  return {functor, range, last_is_fastest};
}

}  // namespace wherry::detail
