#pragma once

// A map on a device whose operands do not all lie along the same dimension. Each block takes a
// tile, reads or writes every operand along its own rows, and transposes those that cross the walk.

#include <wherry/soa/detail/device_loop.hpp>
#include <wherry/space/detail/parts.hpp>

namespace wherry::detail {

template <class Tile, class Call, int rank, class F, class Inputs, class Outputs>
class MapInTiles;

template <class Tile, class Call, int rank, class F, std::size_t... in, class... Inputs,
          std::size_t... out, class... Outputs>
class MapInTiles<Tile, Call, rank, F, Items<std::index_sequence<in...>, Inputs...>,
                 Items<std::index_sequence<out...>, Outputs...>> {
 public:
  MapInTiles(const F& f, const List<Inputs...>& inputs, const Walk& walk, int crossing)
      : f_(f),
        inputs_{
            {DeviceCursor<Inputs, rank>(item<in>(inputs), as_tiled(walk.tracks[in], crossing))}...},
        outputs_{{DeviceCursor<Outputs, rank>(
            Outputs{}, as_tiled(walk.tracks[first_out + out], crossing))}...} {
    std::int64_t tiles[rank];
    std::copy_n(walk.extents, rank, tiles);
    std::swap(tiles[1], tiles[crossing]);
    for (int d = 0; d < 2; ++d) tiles[d] = parts_of(sides_[d] = tiles[d], Tile::side);
    tiles_ = Radix<rank>(tiles);
    for (int k = 0; k < walk.track_count; ++k) crosses_[k] = lies_along(walk.tracks[k], crossing);
  }

  std::int64_t threads() const { return tiles_.points() * Tile::threads; }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t number) const {
    Thread thread{static_cast<int>(number & (Tile::threads - 1)), {}, {}};
    tiles_.split(static_cast<std::int64_t>(static_cast<std::uint64_t>(number) / Tile::threads),
                 thread.corner.digits);
    for (int d = 0; d < 2; ++d) {
      const std::int64_t left = sides_[d] - (thread.corner.digits[d] *= Tile::side);
      thread.sides[d] = left < Tile::side ? static_cast<int>(left) : Tile::side;
    }
    run(thread, Points{});
  }

 private:
  using Points = std::make_integer_sequence<int, Tile::points_per_thread>;
  static constexpr std::size_t first_out = sizeof...(in);
  static constexpr int widest = std::max({std::size_t{1}, Inputs::bytes..., Outputs::bytes...});

  struct Thread {
    int number;
    int sides[2];  // of its tile, which are shorter at an edge
    Place<rank> corner;

    KOKKOS_FORCEINLINE_FUNCTION bool has(int point, bool crosses) const {
      return Tile::along(number) < (crosses ? sides[1] : sides[0]) &&
             Tile::across(number, point) < (crosses ? sides[0] : sides[1]);
    }

    KOKKOS_FORCEINLINE_FUNCTION Place<rank> place_of(int point, bool crosses) const {
      Place<rank> place = corner;
      place.digits[0] += crosses ? Tile::across(number, point) : Tile::along(number);
      place.digits[1] += crosses ? Tile::along(number) : Tile::across(number, point);
      return place;
    }

    /// Calls `use(point, element)` for each of its points.
    template <class Cursor, class Use>
    KOKKOS_FORCEINLINE_FUNCTION void for_each(const Cursor& column, bool crosses,
                                              const Use& use) const {
      auto* const first = column.data + column.offset(place_of(0, crosses));
      const std::int64_t step =
          Tile::across(0, 1) * (crosses ? column.strides[0] : column.strides[1]);
      for (int point = 0; point < Tile::points_per_thread; ++point) {
        if (has(point, crosses)) use(point, first[point * step]);
      }
    }
  };

  template <class T>
  struct Values {
    T of[Tile::points_per_thread];
  };

  /// The tiles span the first two dimensions.
  static OperandLayout as_tiled(OperandLayout track, int crossing) {
    std::swap(track.strides[1], track.strides[crossing]);
    track.is_flat = false;
    return track;
  }

  template <class Kind, int... point>
  KOKKOS_FORCEINLINE_FUNCTION static auto load(const Thread& thread,
                                               const DeviceCursor<Kind, rank>& cursor,
                                               [[maybe_unused]] bool crosses,
                                               std::integer_sequence<int, point...> /*all*/) {
    using Loaded = decltype(cursor.template load<1>(thread.corner, nullptr));
    if constexpr (Kind::bytes > 0) {
      Values<Loaded> values{};
      thread.for_each(cursor, crosses,
                      [&](int k, const auto& element) { put(values.of[k].value, element); });
      return values;
    } else {
      return Values<Loaded>{{cursor.template load<1>(thread.place_of(point, false), nullptr)...}};
    }
  }

  template <class Kind, class T>
  KOKKOS_FORCEINLINE_FUNCTION static void transpose([[maybe_unused]] const Thread& thread,
                                                    [[maybe_unused]] bool crosses,
                                                    [[maybe_unused]] Values<T>& values) {
    if constexpr (Kind::bytes > 0) {
      if (crosses) Tile::template transpose<widest>(thread.number, values.of);
    }
  }

  template <int point, class Loaded, class Results>
  KOKKOS_FORCEINLINE_FUNCTION void compute(const Thread& thread, const Loaded& loaded,
                                           Results& results) const {
    if (!thread.has(point, false)) return;
    const auto values = Call::template results<typename Outputs::value_type...>(
        f_, item<in>(loaded).of[point].template get<0>()...);
    (put(item<out>(results).of[point], item<out>(values)), ...);
  }

  template <class Kind, class T>
  KOKKOS_FORCEINLINE_FUNCTION static void store(
      [[maybe_unused]] const Thread& thread,
      [[maybe_unused]] const DeviceCursor<Kind, rank>& cursor, [[maybe_unused]] bool crosses,
      [[maybe_unused]] const Values<T>& values) {
    if constexpr (Kind::bytes > 0)
      thread.for_each(cursor, crosses, [&](int k, T& element) { put(element, values.of[k]); });
  }

  template <int... point>
  KOKKOS_FORCEINLINE_FUNCTION void run(const Thread& thread,
                                       std::integer_sequence<int, point...> /*all*/) const {
    auto loaded = list_of(load(thread, item<in>(inputs_), crosses_[in], Points{})...);
    (transpose<Inputs>(thread, crosses_[in], item<in>(loaded)), ...);
    List<Values<typename Outputs::value_type>...> results{};
    (compute<point>(thread, loaded, results), ...);
    (transpose<Outputs>(thread, crosses_[first_out + out], item<out>(results)), ...);
    (store(thread, item<out>(outputs_), crosses_[first_out + out], item<out>(results)), ...);
  }

  F f_;
  List<DeviceCursor<Inputs, rank>...> inputs_;
  List<DeviceCursor<Outputs, rank>...> outputs_;
  std::int64_t sides_[2];
  Radix<rank> tiles_;
  bool crosses_[sizeof...(in) + sizeof...(out)];
};

}  // namespace wherry::detail
