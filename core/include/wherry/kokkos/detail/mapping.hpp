#pragma once

#include <utility>
#include <wherry/memory/detail/data_type.hpp>
#include <wherry/memory/detail/slot.hpp>

namespace wherry::detail {

/// A View's extents and strides, and the index arithmetic over them. Unlike an accessor's `Shape`,
/// it may be a part of a larger View in a stated layout.
template <class Data, class Layout,
          class = std::make_index_sequence<static_cast<std::size_t>(DataTraits<Data>::rank)>>
class Mapping;

template <class Data, class Layout, std::size_t... d>
class Mapping<Data, Layout, std::index_sequence<d...>> {
  static constexpr std::size_t rank = sizeof...(d);
  static constexpr Order order = order_of<Layout>;

 public:
  /// Packed. The type's own extents win over those given, and missing ones are 0.
  template <class... Extent>
  KOKKOS_FUNCTION static Mapping packed(Extent... given) {
    static_assert(sizeof...(Extent) <= max_rank, "wherry: a View has at most eight dimensions");
    [[maybe_unused]] const std::size_t all[max_rank] = {static_cast<std::size_t>(given)...};
    Mapping mapping;
    (mapping.set(d, all[d] == ~std::size_t{0} ? 0 : static_cast<std::int64_t>(all[d]), 0), ...);
    ((mapping.lengths_[d] = Length{mapping.template extent<d>()}), ...);
    ((mapping.lengths_[rank + d] = Length{mapping.packed_stride(d)}), ...);
    return mapping;
  }

  KOKKOS_FUNCTION static Mapping of_layout([[maybe_unused]] const Layout& layout) {
    Mapping mapping = packed(layout.dimension[d]...);
    if constexpr (order == Order::any)
      ((mapping.lengths_[rank + d] = Length{static_cast<std::int64_t>(layout.stride[d])}), ...);
    return mapping;
  }

  /// That of any View or mapping.
  template <class Other>
  KOKKOS_FORCEINLINE_FUNCTION static Mapping of([[maybe_unused]] const Other& other) {
    Mapping mapping;
    (mapping.set(d, static_cast<std::int64_t>(other.extent(d)),
                 static_cast<std::int64_t>(other.stride(d))),
     ...);
    return mapping;
  }

  KOKKOS_FORCEINLINE_FUNCTION void set(std::size_t which, std::int64_t extent,
                                       std::int64_t stride) {
    lengths_[which] = Length{extent};
    lengths_[rank + which] = Length{stride};
  }

  /// Whether the extents that it was given are those of its type.
  KOKKOS_FUNCTION bool has_stated_extents() const {
    return ((extent<d>() == static_cast<std::int64_t>(lengths_[d])) && ...);
  }

  /// Whether the strides that it was given are those that its type states.
  KOKKOS_FUNCTION bool has_stated_strides() const {
    return ((extent<d>() < 2 || stride<d>() == static_cast<std::int64_t>(lengths_[rank + d])) &&
            ...) ||
           size() == 0;
  }

  /// Whether its strides leave no gaps, in the order of its layout.
  KOKKOS_FUNCTION bool is_packed() const {
    return ((extent<d>() < 2 ||
             static_cast<std::int64_t>(lengths_[rank + d]) == packed_stride(d)) &&
            ...) ||
           size() == 0;
  }

  Length* lengths() const { return lengths_; }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t extent([[maybe_unused]] std::size_t which) const {
    std::int64_t result = 1;  // selected, not indexed, to stay in registers on a device
    ((result = which == d ? extent<d>() : result), ...);
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t stride([[maybe_unused]] std::size_t which) const {
    std::int64_t result = 0;
    ((result = which == d ? stride<d>() : result), ...);
    return result;
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t size() const { return (extent<d>() * ... * 1); }

  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset(Index... index) const {
    return ((static_cast<std::int64_t>(index) * stride<d>()) + ... + 0);
  }

  /// That of the element with this number, if the last index runs fastest.
  KOKKOS_FUNCTION std::int64_t offset_of_nth([[maybe_unused]] std::int64_t number) const {
    std::int64_t result = 0;
    ((result += number % extent<rank - 1 - d>() * stride<rank - 1 - d>(),
      number /= extent<rank - 1 - d>()),
     ...);
    return result;
  }

  KOKKOS_FUNCTION Layout layout() const {
    if constexpr (order == Order::any) {
      Layout result;
      ((result.dimension[d] = static_cast<std::size_t>(extent<d>())), ...);
      ((result.stride[d] = static_cast<std::size_t>(stride<d>())), ...);
      return result;
    } else {
      return Layout(static_cast<std::size_t>(extent<d>())...);
    }
  }

  Region region(std::int64_t element_size) const {
    return {nullptr, Memory::host, rank, element_size, {extent<d>()...}, {stride<d>()...}};
  }

 private:
  KOKKOS_FORCEINLINE_FUNCTION static constexpr bool is_faster(std::size_t a, std::size_t b) {
    return order == Order::left ? a < b : a > b;
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t packed_stride([[maybe_unused]] std::size_t which) const {
    return ((is_faster(d, which) ? extent<d>() : 1) * ... * 1);
  }

  template <std::size_t which>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t extent() const {
    constexpr std::int64_t fixed = static_extent<Data, which>;
    return fixed != 0 ? fixed : static_cast<std::int64_t>(lengths_[which]);
  }

  /// The type gives it where it states the faster extents and no subview can leave gaps in them.
  template <std::size_t which>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t stride() const {
    constexpr std::int64_t stated = ((is_faster(d, which) ? static_extent<Data, d> : 1) * ... * 1);
    constexpr bool is_fastest = !(is_faster(d, which) || ...);
    constexpr bool may_have_gaps =
        DataTraits<Data>::dynamic_rank > 0 && (order == Order::left || rank == 2);
    if constexpr (order != Order::any && (is_fastest || (stated != 0 && !may_have_gaps))) {
      return stated;
    } else {
      return static_cast<std::int64_t>(lengths_[rank + which]);
    }
  }

  mutable Length lengths_[rank == 0 ? 1 : 2 * rank] = {};
};

}  // namespace wherry::detail
