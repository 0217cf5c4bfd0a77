#pragma once

#include <wherry/launch/detail/lines.hpp>
#include <wherry/launch/detail/policy_traits.hpp>

namespace wherry::detail {

/// What a pattern gets instead of a Kokkos policy, where a device runs Wherry's own kernel.
template <class Exec, int N = 1, class Tag = void, class Index = std::int64_t>
struct DeviceBox {
  using execution_space = Exec;
  using work_tag = Tag;
  using index_type = Index;

  const Exec& exec;
  std::int64_t lower[N];
  std::int64_t upper[N];
  bool last_is_fastest = false;

  const Exec& space() const { return exec; }
  std::int64_t begin() const { return lower[0]; }
  std::int64_t end() const { return upper[0]; }

  /// For a loop. Calls `start(threads)` for the box, or for each part of a vast one.
  template <class Start>
  void for_each_part(const Start& start) const {  // NOLINT(misc-no-recursion): it halves the box
    if constexpr (N == 1) {
      start(FlatRange<Tag, Index>{begin(), end() - begin()});
    } else {
      double points = 1;
      int longest = 0;
      for (int d = 0; d < N; ++d) {
        points *= points_between(lower[d], upper[d]);
        if (upper[d] - lower[d] > upper[longest] - lower[longest]) longest = d;
      }
      using Flat = FlatBox<N, Tag, Index>;
      if (points <= Flat::most_points) return start(Flat(lower, upper, last_is_fastest));
      DeviceBox first = *this;
      DeviceBox second = *this;
      first.upper[longest] = second.lower[longest] += (upper[longest] - lower[longest]) / 2;
      first.for_each_part(start);
      second.for_each_part(start);
    }
  }

  /// For a reduction.
  Lines<N, Tag, Index> lines() const { return {lower, upper, last_is_fastest}; }
};

/// The rank of a `DeviceBox`, and 0 for any other policy.
template <class Policy>
inline constexpr int device_rank = 0;
template <class Exec, int N, class Tag, class Index>
inline constexpr int device_rank<DeviceBox<Exec, N, Tag, Index>> = N;

template <class Exec, class Policy>
auto device_box(const Exec& exec, const Policy& policy, const SlotList& slots) {
  using Traits = PolicyTraits<Policy>;
  DeviceBox<Exec, Traits::rank, typename Traits::tag, typename Traits::index> box{
      exec, {}, {}, last_index_is_fastest<Traits>(policy, slots, true)};
  for (int d = 0; d < Traits::rank; ++d) {
    const Interval interval = Traits::interval(policy, d);
    box.lower[d] = interval.begin;
    box.upper[d] = interval.end;
  }
  return box;
}

/// Calls Kokkos through `call`, and reports a kernel that did not start.
template <class Policy, class Call>
void through_kokkos(const Label& label, const Policy& /*policy*/, const Call& call) {
  ExecutionTraits<typename Policy::execution_space>::dispatch(label, call);
}

}  // namespace wherry::detail
