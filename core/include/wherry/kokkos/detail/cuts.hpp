#pragma once

// The arithmetic of subviews.

#include <wherry/kokkos/detail/mapping.hpp>

namespace wherry::detail {

template <class View, class... Cuts>
using RealSubview = decltype(Kokkos::subview(std::declval<const View&>(), std::declval<Cuts>()...));

/// Takes one dimension of the whole, and returns how far that moves the first element.
template <class Part, class Cut>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t cut_dimension(Part& part, std::size_t& kept,
                                                       [[maybe_unused]] std::int64_t extent,
                                                       std::int64_t stride, const Cut& cut) {
  if constexpr (std::is_same_v<Cut, std::decay_t<decltype(Kokkos::ALL)>>) {
    part.set(kept++, extent, stride);
    return 0;
  } else if constexpr (std::is_convertible_v<Cut, std::int64_t>) {
    return static_cast<std::int64_t>(cut) * stride;
  } else {
    const auto first = static_cast<std::int64_t>(cut.first);
    part.set(kept++, static_cast<std::int64_t>(cut.second) - first, stride);
    return first * stride;
  }
}

/// Sets the part's mapping, and returns the offset of its first element.
template <class Part, class Whole, class... Cuts>
KOKKOS_FORCEINLINE_FUNCTION std::int64_t cut(Part& part, const Whole& whole, const Cuts&... cuts) {
  std::int64_t offset = 0;
  std::size_t d = 0;
  std::size_t kept = 0;
  ((offset += cut_dimension(part, kept, whole.extent(d), whole.stride(d), cuts), ++d), ...);
  return offset;
}

/// A real View with a gap after its fastest dimension, which Kokkos makes only as a subview.
template <class View, class Mapped, std::size_t... d>
KOKKOS_FUNCTION View padded_view(typename View::pointer_type data, const Mapped& mapping,
                                 std::index_sequence<d...> /*other_dimensions*/) {
  using Layout = typename View::array_layout;
  using Whole = Kokkos::View<typename PointersTo<typename View::value_type, 1 + sizeof...(d)>::type,
                             Layout, typename View::device_type, Kokkos::MemoryUnmanaged>;
  using Range = Kokkos::pair<std::int64_t, std::int64_t>;
  if constexpr (order_of<Layout> == Order::left) {
    const Whole whole(data, mapping.stride(1), mapping.extent(d + 1)...);
    return Kokkos::subview(whole, Range(0, mapping.extent(0)),
                           (static_cast<void>(d), Kokkos::ALL)...);
  } else if constexpr (sizeof...(d) == 1) {
    const Whole whole(data, mapping.extent(0), mapping.stride(0));
    return Kokkos::subview(whole, Kokkos::ALL, Range(0, mapping.extent(1)));
  } else {
    Kokkos::abort("wherry: this View has gaps that no Kokkos::View in its layout can have");
    return {};
  }
}

}  // namespace wherry::detail
