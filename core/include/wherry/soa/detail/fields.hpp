#pragma once

// Takes records apart: tuples, pairs, small arrays and plain structs.

#include <array>
#include <tuple>
#include <wherry/memory/detail/data_type.hpp>
#include <wherry/soa/detail/members.hpp>

namespace wherry::detail {

/// `of` copies the fields into a `List` of this `type`. What is no record is its own one field.
template <class T, std::size_t members = member_count<T>()>
struct StructFields {
  static constexpr bool is_record = true;
  using type = decltype(Members<members>::of(std::declval<const T&>()));
  KOKKOS_FORCEINLINE_FUNCTION static type of(const T& whole) { return Members<members>::of(whole); }
};
template <class T>
struct StructFields<T, 0> {
  static constexpr bool is_record = false;
  using type = List<T>;
  KOKKOS_FORCEINLINE_FUNCTION static type of(const T& whole) { return {{whole}}; }
};

template <class T>
struct Fields : StructFields<T> {};

template <class Tuple, class Indices = std::make_index_sequence<std::tuple_size_v<Tuple>>>
struct TupleFields;
template <class Tuple, std::size_t... I>
struct TupleFields<Tuple, std::index_sequence<I...>> {
  static constexpr bool is_record = true;
  using type = List<std::decay_t<std::tuple_element_t<I, Tuple>>...>;
  KOKKOS_FORCEINLINE_FUNCTION static type of([[maybe_unused]] const Tuple& whole) {
    return {{std::get<I>(whole)}...};
  }
};
template <class... Ts>
struct Fields<std::tuple<Ts...>> : TupleFields<std::tuple<Ts...>> {};
template <class A, class B>
struct Fields<std::pair<A, B>> : TupleFields<std::pair<A, B>> {};
template <class T, std::size_t N>
struct Fields<std::array<T, N>> : TupleFields<std::array<T, N>> {};

template <class A, class B>
struct Fields<Kokkos::pair<A, B>> {
  static constexpr bool is_record = true;
  using type = List<std::decay_t<A>, std::decay_t<B>>;
  KOKKOS_FORCEINLINE_FUNCTION static type of(const Kokkos::pair<A, B>& whole) {
    return {{whole.first}, {whole.second}};
  }
};

template <class T, std::size_t N>
struct Fields<Kokkos::Array<T, N>> {
  static constexpr bool is_record = true;
  using type = typename Fields<std::array<T, N>>::type;
  KOKKOS_FORCEINLINE_FUNCTION static type of(const Kokkos::Array<T, N>& whole) {
    return of(whole, std::make_index_sequence<N>{});
  }
  template <std::size_t... I>
  KOKKOS_FORCEINLINE_FUNCTION static type of(const Kokkos::Array<T, N>& whole,
                                             std::index_sequence<I...> /*fields*/) {
    return {{whole[I]}...};
  }
};

template <class T>
using FieldsOf = typename Fields<T>::type;

template <class Fields>
inline constexpr bool are_plain_data = false;
template <class Indices, class... Ts>
inline constexpr bool are_plain_data<Items<Indices, Ts...>> = ((is_plain_data<Ts> &&
                                                                !std::is_pointer_v<Ts>)&&...);

}  // namespace wherry::detail
