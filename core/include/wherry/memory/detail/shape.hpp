#pragma once

#include <cstddef>
#include <utility>
#include <wherry/memory/detail/data_type.hpp>
#include <wherry/memory/detail/slot.hpp>

namespace wherry::detail {

/// An accessor's extents and strides, and the index arithmetic over them.
template <class Data, class Layout,
          class = std::make_index_sequence<static_cast<std::size_t>(DataTraits<Data>::rank)>>
class Shape;

template <class Data, class Layout, std::size_t... d>
class Shape<Data, Layout, std::index_sequence<d...>> {
  static constexpr std::size_t rank = sizeof...(d);
  static constexpr Order order = order_of<Layout>;
  static constexpr bool has_strides = order == Order::any;

 public:
  static constexpr std::int64_t stated[] = {static_extent<Data, d>..., 0};
  static constexpr bool states_extents = DataTraits<Data>::dynamic_rank < static_cast<int>(rank);

  /// Takes the shape of `source`, which must have the extents that the type states.
  void take(const Source& source) {
    if constexpr (states_extents) require_extents(source, stated);
    take(source.shape());
  }

  void take([[maybe_unused]] const Region& region) {
    ((lengths_[d] = Length{region.extents[d]}), ...);
    if constexpr (has_strides) ((lengths_[rank + d] = Length{region.strides[d]}), ...);
  }

  /// Takes the shape of another accessor. Returns false if this type cannot describe it.
  template <class Other>
  KOKKOS_FUNCTION bool take_from([[maybe_unused]] const Other& other) {
    ((lengths_[d] = Length{other.extent(d)}), ...);
    if constexpr (has_strides) ((lengths_[rank + d] = Length{other.stride(d)}), ...);
    return ((extent<d>() == other.extent(d) && (extent<d>() < 2 || stride(d) == other.stride(d))) &&
            ...);
  }

  Length* lengths() const { return lengths_; }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t extent([[maybe_unused]] std::size_t which) const {
    std::int64_t result = 1;  // selected, not indexed, to stay in registers on a device
    ((result = which == d ? extent<d>() : result), ...);
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t stride([[maybe_unused]] std::size_t which) const {
    std::int64_t result = 1;
    if constexpr (has_strides) {
      ((result = which == d ? static_cast<std::int64_t>(lengths_[rank + d]) : result), ...);
    } else {
      ((result *= is_faster(d, which) ? extent<d>() : 1), ...);
    }
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return (extent<d>() * ... * 1); }

  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION bool contains(Index... index) const {
    return ((static_cast<std::uint64_t>(index) < static_cast<std::uint64_t>(extent<d>())) && ...);
  }

  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset(Index... index) const {
    static_assert(sizeof...(Index) == rank,
                  "wherry: an accessor or guard takes one index for each of its dimensions");
    static_assert(((std::is_integral_v<Index> || std::is_enum_v<Index>)&&...),
                  "wherry: an index must be an integer");
    if constexpr (rank == 0) {
      return 0;
    } else if constexpr (has_strides) {
      return ((static_cast<std::int64_t>(index) * static_cast<std::int64_t>(lengths_[rank + d])) +
              ...);
    } else {
      const std::int64_t indices[] = {static_cast<std::int64_t>(index)...};
      std::int64_t result = 0;
      ((result = result * extent<nth_slowest<d>>() + indices[nth_slowest<d>]), ...);
      return result;
    }
  }

  KOKKOS_FUNCTION Layout layout() const {
    if constexpr (has_strides) {
      Layout result;
      ((result.dimension[d] = static_cast<std::size_t>(extent<d>())), ...);
      ((result.stride[d] = static_cast<std::size_t>(stride(d))), ...);
      return result;
    } else {
      return Layout(static_cast<std::size_t>(extent<d>())...);
    }
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static bool is_faster(std::size_t a, std::size_t b) {
    return order == Order::right ? a > b : a < b;
  }

  template <std::size_t n>
  static constexpr std::size_t nth_slowest = order == Order::right ? n : rank - 1 - n;

  template <std::size_t which>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t extent() const {
    constexpr std::int64_t fixed = static_extent<Data, which>;
    return fixed != 0 ? fixed : static_cast<std::int64_t>(lengths_[which]);
  }

  mutable Length lengths_[rank == 0 ? 1 : (has_strides ? 2 : 1) * rank] = {};
};

}  // namespace wherry::detail
