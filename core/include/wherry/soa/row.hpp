#pragma once

#include <wherry/soa/detail/convert.hpp>

namespace wherry {

template <class... Ts>
class Row;

namespace detail {

struct FromCells {};

template <class T>
inline constexpr bool is_std_tuple = false;
template <class... Ts>
inline constexpr bool is_std_tuple<std::tuple<Ts...>> = true;

template <class T>
inline constexpr bool is_row = false;
template <class... Ts>
inline constexpr bool is_row<Row<Ts...>> = true;

/// To the value of a lone column, or to a record. A `std::tuple` has its own constructor.
template <class To, class Values, bool = is_std_tuple<To> || is_row<To> || !Fields<To>::is_record>
struct RowConverts : std::is_same<std::tuple<To>, Values> {};
template <class To, class Values>
struct RowConverts<To, Values, false>
    : std::bool_constant<std::is_same_v<std::tuple<To>, Values> || Conversion<To, Values>::exists> {
};

}  // namespace detail

/// References to one element of each column of an `SoA`. It takes any value that a mapped function
/// may return, and converts to a tuple, pair, array or struct with as many fields.
template <class... Ts>
class Row : public std::tuple<Ts&...> {
  using Values = std::tuple<std::remove_const_t<Ts>...>;

 public:
  KOKKOS_FORCEINLINE_FUNCTION Row(detail::FromCells /*tag*/, Ts&... cells)
      : std::tuple<Ts&...>(cells...) {}
  Row(const Row&) = default;

  // NOLINTBEGIN(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment): a proxy
  KOKKOS_FORCEINLINE_FUNCTION const Row& operator=(const Row& other) const& {
    return assign(other, std::index_sequence_for<Ts...>{});
  }
  template <class Result = Values>
  KOKKOS_FORCEINLINE_FUNCTION const Row& operator=(const Result& result) const& {
    return assign(result, std::index_sequence_for<Ts...>{});
  }
  // NOLINTEND(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)

  /// Keeps the generic `std::swap` out, whose temporary would be one more reference.
  Row& operator=(Row&&) & = delete;

  template <class Record, std::enable_if_t<detail::RowConverts<Record, Values>::value, int> = 0>
  KOKKOS_FORCEINLINE_FUNCTION operator Record() const {
    if constexpr (std::is_same_v<std::tuple<Record>, Values>) {
      return std::get<0>(*this);
    } else {
      return detail::Conversion<Record, std::tuple<Ts&...>>::of(*this);
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION friend void swap(const Row& a, const Row& b) {
    const auto of_a = detail::Fields<Row>::of(a);
    a = b;
    b.store(of_a, std::index_sequence_for<Ts...>{});
  }

 private:
  template <class Result, std::size_t... I>
  KOKKOS_FORCEINLINE_FUNCTION const Row& assign(
      const Result& result, [[maybe_unused]] std::index_sequence<I...> columns) const {
    using Split = detail::Split<Result, std::remove_const_t<Ts>...>;
    constexpr bool is_writable = !(std::is_const_v<Ts> || ...);
    static_assert(is_writable, "wherry: a row that is only read cannot be assigned, so use inout");
    static_assert(Split::counts_agree && Split::types_agree,
                  "wherry: a row takes one value for each column, which converts to its type");
    if constexpr (is_writable && Split::counts_agree && Split::types_agree) {
      store(Split::of(result), columns);
    }
    return *this;
  }

  template <class List, std::size_t... I>
  KOKKOS_FORCEINLINE_FUNCTION void store(const List& values,
                                         std::index_sequence<I...> /*columns*/) const {
    detail::put_each(values, std::get<I>(*this)...);
  }
};

template <class... Ts>
struct detail::Fields<Row<Ts...>> : detail::TupleFields<std::tuple<Ts&...>> {};

}  // namespace wherry

template <class... Ts>
struct std::tuple_size<wherry::Row<Ts...>> : std::tuple_size<std::tuple<Ts&...>> {};

template <std::size_t I, class... Ts>
struct std::tuple_element<I, wherry::Row<Ts...>> : std::tuple_element<I, std::tuple<Ts&...>> {};
