#pragma once

// How a device thread reads and writes each kind of operand.

#include <wherry/soa/detail/operands.hpp>
#include <wherry/soa/detail/packet.hpp>

namespace wherry::detail {

/// A point of a walk, as a number and by dimension.
template <int rank>
struct Place {
  std::int64_t point;
  std::int64_t digits[rank];
};

template <int rank>
struct Strides {
  explicit Strides(const OperandLayout& track) : is_flat(track.is_flat) {
    for (int d = 0; d < rank; ++d) strides[d] = track.strides[d];
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset(const Place<rank>& place) const {
    if (rank > 1 && is_flat) return place.point;
    std::int64_t sum = 0;
    for (int d = 0; d < rank; ++d) sum += place.digits[d] * strides[d];
    return sum;
  }

  std::int64_t strides[rank];
  bool is_flat;
};

/// An input has `load<width>(place, extents)`. An output has `store` for an element and a packet.
template <class Kind, int rank>
struct DeviceCursor;

template <class T, int rank>
struct DeviceCursor<Column<const T>, rank> : Strides<rank> {
  DeviceCursor(Column<const T> /*kind*/, const OperandLayout& track)
      : Strides<rank>(track), data(reinterpret_cast<const T*>(track.data)) {}

  template <int width>
  KOKKOS_FORCEINLINE_FUNCTION auto load(const Place<rank>& place,
                                        [[maybe_unused]] const std::int64_t* extents) const {
    const T* const first = data + this->offset(place);
    if constexpr (width == 1) {
      return Lone<T>{*first};
    } else {
      using Wide = Packet<T, width>;
      constexpr std::make_integer_sequence<int, width> lanes;
      if (this->is_flat) return Wide::load(first);
      if constexpr (rank > 1) {
        const std::int64_t left = extents[0] - place.digits[0];
        if (left < width) return gather(place, extents, first, lanes);
        if (this->strides[0] != 0) {
          const bool has_margins = place.digits[0] >= width && left >= 2 * std::int64_t{width};
          return has_margins || Wide::phase_of(first) == 0 ? Wide::load(first)
                                                           : gather(place, extents, first, lanes);
        }
      }
      return repeat(*first, lanes);
    }
  }

  const T* data;

 private:
  template <int... lane>
  KOKKOS_FORCEINLINE_FUNCTION static auto repeat(const T value,
                                                 std::integer_sequence<int, lane...> /*lanes*/) {
    Packet<T, sizeof...(lane)> packet{};
    (packet.template set<lane>(value), ...);
    return packet;
  }

  /// One element after another, from row to row.
  template <int... lane>
  KOKKOS_FORCEINLINE_FUNCTION auto gather(Place<rank> place, const std::int64_t* extents,
                                          const T* next,
                                          std::integer_sequence<int, lane...> /*lanes*/) const {
    Packet<T, sizeof...(lane)> packet{};
    ((packet.template set<lane>(*next), next += step<0>(place, extents)), ...);
    return packet;
  }

  template <int d>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t step(Place<rank>& place,
                                                const std::int64_t* extents) const {
    if constexpr (d + 1 < rank) {
      if (++place.digits[d] == extents[d]) {
        place.digits[d] = 0;
        return step<d + 1>(place, extents) - (extents[d] - 1) * this->strides[d];
      }
    }
    return this->strides[d];
  }
};

template <class T, int rank>
struct DeviceCursor<Column<T>, rank> : Strides<rank> {
  DeviceCursor(Column<T> /*kind*/, const OperandLayout& track)
      : Strides<rank>(track), data(reinterpret_cast<T*>(track.data)) {}

  KOKKOS_FORCEINLINE_FUNCTION void store(const Place<rank>& place, const T& value) const {
    put(data[this->offset(place)], value);
  }

  /// Off alignment, each thread of the warp stores the aligned packet that begins in its
  /// neighbour's, and the two at the ends store their own elements one by one.
  template <class Warp, int width>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Place<rank>& place, int lane,
                                         const Packet<T, width>& packet) const {
    using Wide = Packet<T, width>;
    T* const first = data + this->offset(place);
    const unsigned phase = Wide::phase_of(first);
    auto* const aligned = reinterpret_cast<Wide*>(reinterpret_cast<char*>(first) - phase);
    Wide moved = packet;
    if (phase != 0) {
      Wide before;
      Warp::meet();
      for (int w = 0; w < Wide::word_count; ++w) {
        before.words[w] = static_cast<typename Wide::Word>(Warp::from_lane_before(packet.words[w]));
      }
      moved = before.shifted(packet, Wide::bytes - phase);
      if (lane == 0 || lane == Warp::size - 1) {
        scatter(first, packet, std::make_integer_sequence<int, width>{});
      }
    }
    if (phase == 0 || lane > 0) *aligned = moved;
  }

  T* data;

 private:
  template <class Wide, int... lane>
  KOKKOS_FORCEINLINE_FUNCTION static void scatter(T* first, const Wide& packet,
                                                  std::integer_sequence<int, lane...> /*lanes*/) {
    (put(first[lane], packet.template get<lane>()), ...);
  }
};

template <class T, int rank>
struct DeviceCursor<Scalar<T>, rank> {
  DeviceCursor(const Scalar<T>& kind, const OperandLayout& /*track*/) : repeated{kind.value} {}

  template <int>
  KOKKOS_FORCEINLINE_FUNCTION Lone<T> load(const Place<rank>& /*place*/,
                                           const std::int64_t* /*extents*/) const {
    return repeated;
  }

  Lone<T> repeated;
};

/// Its packets must not cross rows, so it has wide ones in one dimension only.
template <int rank>
struct DeviceCursor<Counter, rank> : Strides<rank> {
  struct Run {
    std::int64_t first;
    std::int64_t step;
    template <int lane>
    KOKKOS_FORCEINLINE_FUNCTION std::int64_t get() const {
      return first + lane * step;
    }
  };

  DeviceCursor(Counter /*kind*/, const OperandLayout& track) : Strides<rank>(track) {}

  template <int>
  KOKKOS_FORCEINLINE_FUNCTION Run load(const Place<rank>& place,
                                       const std::int64_t* /*extents*/) const {
    return {this->offset(place), this->strides[0]};
  }
};

template <int rank>
struct DeviceCursor<Ignored, rank> {
  DeviceCursor(Ignored /*kind*/, const OperandLayout& /*track*/) {}

  KOKKOS_FORCEINLINE_FUNCTION void store(const Place<rank>& /*place*/, Dropped /*value*/) const {}
  template <class Warp, class Wide>
  KOKKOS_FORCEINLINE_FUNCTION void store(const Place<rank>& /*place*/, int /*lane*/,
                                         const Wide& /*packet*/) const {}
};

}  // namespace wherry::detail
