#pragma once

#include <utility>
#include <wherry/space/detail/kokkos_compat.hpp>

namespace wherry::detail {

template <std::size_t I, class T>
struct Item {
  T value;
};

template <class Indices, class... Ts>
struct Items;
template <std::size_t... I, class... Ts>
struct Items<std::index_sequence<I...>, Ts...> : Item<I, Ts>... {
  static constexpr std::size_t size = sizeof...(Ts);
};

/// A list of values that device code can hold, copy and assign.
template <class... Ts>
using List = Items<std::index_sequence_for<Ts...>, Ts...>;

template <std::size_t I, class T>
KOKKOS_FORCEINLINE_FUNCTION const T& item(const Item<I, T>& holder) {
  return holder.value;
}
template <std::size_t I, class T>
KOKKOS_FORCEINLINE_FUNCTION T& item(Item<I, T>& holder) {
  return holder.value;
}

template <class... Ts>
KOKKOS_FORCEINLINE_FUNCTION List<Ts...> list_of(const Ts&... values) {
  return {{values}...};
}

}  // namespace wherry::detail
