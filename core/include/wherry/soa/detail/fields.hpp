#pragma once

// Takes the result of a mapped function apart.

#include <array>
#include <tuple>
#include <utility>
#include <wherry/memory/detail/data_type.hpp>

namespace wherry::detail {

/// A list of values that device code can hold and copy.
template <std::size_t I, class T>
struct Item {
  T value;
};
template <class Indices, class... Ts>
struct Items;
template <std::size_t... I, class... Ts>
struct Items<std::index_sequence<I...>, Ts...> : Item<I, Ts>... {};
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

/// `types` is a `std::tuple` of the fields' types, and `get<I>` reads one.
template <class Result>
struct Fields {
  static constexpr bool is_tuple = false;
  using types = std::tuple<Result>;
  template <std::size_t>
  KOKKOS_FORCEINLINE_FUNCTION static const Result& get(const Result& result) {
    return result;
  }
};

template <class... Ts>
struct Fields<std::tuple<Ts...>> {
  static constexpr bool is_tuple = true;
  using types = std::tuple<std::decay_t<Ts>...>;
  template <std::size_t I>
  KOKKOS_FORCEINLINE_FUNCTION static const auto& get(const std::tuple<Ts...>& result) {
    return std::get<I>(result);
  }
};

template <class Pair>
struct PairFields {
  static constexpr bool is_tuple = true;
  using types =
      std::tuple<std::decay_t<typename Pair::first_type>, std::decay_t<typename Pair::second_type>>;
  template <std::size_t I>
  KOKKOS_FORCEINLINE_FUNCTION static const auto& get(const Pair& result) {
    if constexpr (I == 0) {
      return result.first;
    } else {
      return result.second;
    }
  }
};
template <class A, class B>
struct Fields<std::pair<A, B>> : PairFields<std::pair<A, B>> {};
template <class A, class B>
struct Fields<Kokkos::pair<A, B>> : PairFields<Kokkos::pair<A, B>> {};

template <class T, std::size_t N>
struct Fields<Kokkos::Array<T, N>> {
  static constexpr bool is_tuple = true;
  using types = decltype(std::tuple_cat(std::declval<std::array<T, N>>()));
  template <std::size_t I>
  KOKKOS_FORCEINLINE_FUNCTION static const T& get(const Kokkos::Array<T, N>& result) {
    return result[I];
  }
};

template <class Types>
inline constexpr bool are_plain_data = false;
template <class... Ts>
inline constexpr bool are_plain_data<std::tuple<Ts...>> = (is_plain_data<Ts> && ...);

template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To convert(const From& value) {
  return static_cast<To>(value);
}
template <class To, class Real>
KOKKOS_FORCEINLINE_FUNCTION To convert(const std::complex<Real>& value) {
  return To(value.real(), value.imag());
}

}  // namespace wherry::detail
