#pragma once

#include <utility>
#include <wherry/memory/array.hpp>

namespace wherry {
namespace detail {

enum class Slice { index, range, all, invalid };

template <class T>
inline constexpr Slice slice_of =
    std::is_integral_v<T> || std::is_enum_v<T>                      ? Slice::index
    : std::is_same_v<T, std::remove_const_t<decltype(Kokkos::ALL)>> ? Slice::all
                                                                    : Slice::invalid;
template <class A, class B>
inline constexpr Slice slice_of<std::pair<A, B>> = Slice::range;
template <class A, class B>
inline constexpr Slice slice_of<Kokkos::pair<A, B>> = Slice::range;

template <class Argument>
Cut cut_for([[maybe_unused]] const Argument& argument) {
  if constexpr (slice_of<Argument> == Slice::index) {
    const auto index = static_cast<std::int64_t>(argument);
    return {index, index < std::numeric_limits<std::int64_t>::max() ? index + 1 : index, false};
  } else if constexpr (slice_of<Argument> == Slice::range) {
    return {static_cast<std::int64_t>(argument.first), static_cast<std::int64_t>(argument.second),
            true};
  } else {
    return {};
  }
}

/// A packed array stays so if, from its slowest dimension on, indices are followed by at most one
/// range, and then by whole dimensions.
template <Order order, Slice... slices>
constexpr bool stays_packed() {
  constexpr int rank = sizeof...(slices);
  constexpr Slice all[] = {slices..., Slice::all};
  bool has_begun = false;
  for (int n = 0; n < rank; ++n) {
    const Slice slice = all[order == Order::left ? rank - 1 - n : n];
    if (has_begun && slice != Slice::all) return false;
    has_begun = slice != Slice::index;
  }
  return order != Order::any;
}

}  // namespace detail

/// Returns a part of an Array, as an Array that shares those elements.
///
/// A call that uses the part moves only that part.
/// @param array The whole Array.
/// @param arguments An index, a pair or `Kokkos::ALL` for each dimension, as for `Kokkos::subview`.
/// @return An Array with one dimension for each pair or `Kokkos::ALL`. It has
///   `Kokkos::LayoutStride` unless the kinds of the arguments guarantee that it is contiguous.
/// @throws ShapeError if an index or a range is out of bounds.
/// @ingroup tracked
/// @par Example
/// @snippet core_test.cpp subview
template <class Data, class Layout, class... Arguments>
auto subview(const Array<Data, Layout>& array, Arguments... arguments) {
  using namespace detail;
  static_assert(sizeof...(Arguments) == DataTraits<Data>::rank &&
                    ((slice_of<Arguments> != Slice::invalid) && ...),
                "wherry::subview: give an index, a pair or Kokkos::ALL for each dimension");
  if constexpr (sizeof...(Arguments) == 0) {
    return array;
  } else {
    constexpr std::size_t rank = ((slice_of<Arguments> != Slice::index ? 1 : 0) + ...);
    using Part = Array<typename PointersTo<typename Array<Data, Layout>::value_type, rank>::type,
                       std::conditional_t<stays_packed<order_of<Layout>, slice_of<Arguments>...>(),
                                          Layout, Kokkos::LayoutStride>>;
    const Cut cuts[] = {cut_for(arguments)...};
    return SourceTraits<Part>::array_of(
        make_subview(SourceTraits<Array<Data, Layout>>::open(array), cuts));
  }
}

}  // namespace wherry
