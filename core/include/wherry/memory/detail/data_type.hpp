#pragma once

// Kokkos's notation for data types and properties, taken apart.

#include <complex>
#include <cstddef>
#include <type_traits>
#include <wherry/memory/detail/region.hpp>
#include <wherry/space/detail/kokkos_compat.hpp>

namespace wherry::detail {

template <class T>
struct ElementOf {
  using type = T;
};
template <class Real>
struct ElementOf<std::complex<Real>> {
  using type = Kokkos::complex<Real>;
};

/// The type that kernels see in place of `T`.
template <class T>
using Element = typename ElementOf<std::remove_cv_t<T>>::type;

/// Whether copying its bytes copies a `T`.
template <class T>
inline constexpr bool is_plain_data =
    std::is_trivially_copy_constructible_v<T>&& std::is_trivially_destructible_v<T>;

template <class T>
struct DataTraits {
  using element = Element<T>;
  static constexpr int rank = 0;
  static constexpr int dynamic_rank = 0;
  template <class Other>
  using with_element = Other;
};
template <class T>
struct DataTraits<T*> {
  using element = typename DataTraits<T>::element;
  static constexpr int rank = DataTraits<T>::rank + 1;
  static constexpr int dynamic_rank = rank;
  template <class Other>
  using with_element = typename DataTraits<T>::template with_element<Other>*;
};
template <class T, std::size_t N>
struct DataTraits<T[N]> {
  using element = typename DataTraits<T>::element;
  static constexpr int rank = DataTraits<T>::rank + 1;
  static constexpr int dynamic_rank = DataTraits<T>::dynamic_rank;
  template <class Other>
  using with_element = typename DataTraits<T>::template with_element<Other>[N];
};

/// `Data` without const, and with `Kokkos::complex` for `std::complex`.
template <class Data>
using PlainData =
    typename DataTraits<Data>::template with_element<typename DataTraits<Data>::element>;

template <class T>
inline constexpr bool is_const_data = std::is_const_v<T>;
template <class T>
inline constexpr bool is_const_data<T*> = is_const_data<T>;
template <class T, std::size_t N>
inline constexpr bool is_const_data<T[N]> = is_const_data<T>;

/// The extent that the type states for dimension `d`, or 0.
template <class Data, std::size_t d>
inline constexpr std::int64_t static_extent =
    std::extent_v<Data,
                  static_cast<unsigned>(static_cast<int>(d) - DataTraits<Data>::dynamic_rank)>;

template <class T, std::size_t rank>
struct PointersTo {
  using type = typename PointersTo<T, rank - 1>::type*;
};
template <class T>
struct PointersTo<T, 0> {
  using type = T;
};

template <class Layout>
inline constexpr Order order_of = std::is_same_v<Layout, Kokkos::LayoutRight>  ? Order::right
                                  : std::is_same_v<Layout, Kokkos::LayoutLeft> ? Order::left
                                                                               : Order::any;

template <class Property, class = void>
inline constexpr bool is_atomic_trait = false;
template <class Property>
inline constexpr bool is_atomic_trait<Property, std::enable_if_t<bool(Property::is_atomic)>> = true;

/// The layout among the properties, or `LayoutStride`.
template <class... Properties>
using LayoutAmong =
    std::conditional_t<((order_of<Properties> == Order::right) || ...), Kokkos::LayoutRight,
                       std::conditional_t<((order_of<Properties> == Order::left) || ...),
                                          Kokkos::LayoutLeft, Kokkos::LayoutStride>>;

/// A `Kokkos::LayoutRight` or `LayoutLeft` with the first `sizeof...(d)` extents of `shape`.
template <class Layout, class Shape, std::size_t... d>
Layout layout_like([[maybe_unused]] const Shape& shape, std::index_sequence<d...> /*dimensions*/) {
  return Layout(static_cast<std::size_t>(shape.extents[d])...);
}

}  // namespace wherry::detail
