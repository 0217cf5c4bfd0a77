#pragma once

// A map's loop on a device.

#include <wherry/launch/detail/radix.hpp>
#include <wherry/soa/detail/device_cursor.hpp>

namespace wherry::detail {

template <class Kind>
inline constexpr bool fits_packets = Kind::bytes == 0 ||
                                     (16 % std::max<std::size_t>(Kind::bytes, 1) == 0 &&
                                      std::is_default_constructible_v<typename Kind::value_type>);

/// How many points make a packet, so that the widest column moves 16 bytes at once.
template <int rank, class... Kinds>
constexpr int packet_width() {
  constexpr std::size_t widest = std::max({std::size_t{0}, Kinds::bytes...});
  constexpr bool counts_across_rows = rank > 1 && (std::is_same_v<Kinds, Counter> || ...);
  if constexpr (widest == 0 || counts_across_rows || !(fits_packets<Kinds> && ...)) {
    return 1;
  } else {
    return 16 / widest;
  }
}

/// How many packets a thread takes to move about `wanted` bytes. With fewer, too few loads are in
/// flight, and starting blocks takes longer than their work.
template <class... Kinds>
constexpr int turns_for(int width, int wanted) {
  const int bytes = std::max(width * static_cast<int>((Kinds::bytes + ... + 0)), 8);
  int turns = 1;
  constexpr int most_points = 64;  // each is a copy of the function
  while (turns < 16 && turns * bytes < wanted && turns * width < most_points) turns *= 2;
  return turns;
}

/// Deals the points of a walk out to threads. A warp takes neighbouring packets, `turns` times
/// over, and loads them all before it uses any. Each point outside the body has its own thread.
template <int warp_size, int rank, int width, int turns, class Inputs>
class DeviceLoop;

template <int warp_size, int rank, int width, int turns, std::size_t... I, class... Kinds>
class DeviceLoop<warp_size, rank, width, turns, Items<std::index_sequence<I...>, Kinds...>> {
 public:
  DeviceLoop(const Walk& walk, const List<Kinds...>& kinds)
      : radix_(walk.extents),
        is_one_row_(walk.rank == 1),
        begin_(walk.begin),
        body_(body_of(walk, width, turns, warp_size)),
        body_threads_((body_.end - body_.begin) / (std::int64_t{width} * turns)),
        threads_(body_threads_ + (walk.end - walk.begin) - (body_.end - body_.begin)),
        inputs_{{DeviceCursor<Kinds, rank>(item<I>(kinds), walk.tracks[I])}...} {}

  std::int64_t threads() const { return threads_; }

  /// Calls `use.template packets<n>(place, lane of the warp, packets...)`, with `n` points in each.
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void visit(std::int64_t thread, Use& use) const {
    const int lane = static_cast<int>(thread) & (warp_size - 1);
    if (thread < body_threads_) {
      visit_turns(body_.begin + ((thread - lane) * turns + lane) * width, lane, use,
                  std::make_integer_sequence<int, turns>{});
    } else {
      const std::int64_t point = begin_ + (thread - body_threads_);
      const auto place = place_of(point < body_.begin ? point : point + (body_.end - body_.begin));
      [[maybe_unused]] const auto loaded = load<1>(place);
      use.template packets<1>(place, lane, item<I>(loaded)...);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION Place<rank> place_of(std::int64_t point) const {
    Place<rank> place{point, {point}};
    if constexpr (rank > 1) {
      if (!is_one_row_) radix_.split(point, place.digits);
    }
    return place;
  }

  template <int points>
  KOKKOS_FORCEINLINE_FUNCTION auto load([[maybe_unused]] const Place<rank>& place) const {
    return list_of(item<I>(inputs_).template load<points>(place, radix_.extents())...);
  }

  template <class Use, class Loaded>
  KOKKOS_FORCEINLINE_FUNCTION static void hand_over(Use& use, const Place<rank>& place, int lane,
                                                    [[maybe_unused]] const Loaded& loaded) {
    use.template packets<width>(place, lane, item<I>(loaded)...);
  }

  template <class Use, int... turn>
  KOKKOS_FORCEINLINE_FUNCTION void visit_turns(std::int64_t first, int lane, Use& use,
                                               std::integer_sequence<int, turn...> /*all*/) const {
    const Place<rank> places[] = {place_of(first + std::int64_t{turn} * warp_size * width)...};
    const decltype(load<width>(places[0])) loaded[] = {load<width>(places[turn])...};
    (hand_over(use, places[turn], lane, loaded[turn]), ...);
  }

  Radix<rank> radix_;
  bool is_one_row_;
  std::int64_t begin_;
  Body body_;
  std::int64_t body_threads_;
  std::int64_t threads_;
  List<DeviceCursor<Kinds, rank>...> inputs_;
};

/// Calls `start(loop)` with the widest loop that suits the walk. `Kinds` are all its operands.
/// A function `F` that gathers gets a thread for each point, as in a `parallel_for`: its own reads
/// are most of the traffic, and neighbouring threads must make them side by side.
template <class Warp, class F, int rank, int bytes_per_thread, class... Kinds, class Inputs,
          class Start>
void with_device_loop(const Walk& walk, const Inputs& inputs, const Start& start) {
  constexpr int width = packet_width<rank, Kinds...>();
  if constexpr (width > 1) {
    if (!walk.gathers && suits_packets(walk, width)) {
      constexpr int turns = turns_for<Kinds...>(width, bytes_per_thread);
      return start(DeviceLoop<Warp::size, rank, width, turns, Inputs>(walk, inputs));
    }
  }
  constexpr bool may_gather =
      (std::is_same_v<Kinds, Counter> || ...) && !std::is_trivially_copy_constructible_v<F>;
  constexpr int turns = may_gather ? 1 : turns_for<Kinds...>(1, bytes_per_thread);
  start(DeviceLoop<Warp::size, rank, 1, turns, Inputs>(walk, inputs));
}

}  // namespace wherry::detail
