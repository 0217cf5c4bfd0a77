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

/// A tuple of references to one element of each column of an SoA.
///
/// You get one by indexing an accessor or a guard of an SoA. A copy of a Row refers to the same
/// elements, so convert it to a record if you need to keep the old values.
/// @tparam Ts The element types of the columns. They are const if the row can only be read.
/// @ingroup maps
/// @par Example
/// @snippet maps_test.cpp Particle
/// @snippet maps_test.cpp SoAGuard
template <class... Ts>
class Row : public std::tuple<Ts&...> {
  using Values = std::tuple<std::remove_const_t<Ts>...>;

 public:
  /// @cond
  KOKKOS_FORCEINLINE_FUNCTION Row(detail::FromCells /*tag*/, Ts&... cells)
      : std::tuple<Ts&...>(cells...) {}
  /// @endcond
  /// Makes a Row that refers to the same elements.
  Row(const Row&) = default;

  // NOLINTBEGIN(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment): a proxy
  /// Copies the values of another row into this row's elements.
  KOKKOS_FORCEINLINE_FUNCTION const Row& operator=(const Row& other) const& {
    return assign(other, std::index_sequence_for<Ts...>{});
  }
  /// Writes a record into this row's elements.
  /// @param result A record with one field for each column. Each is converted to its column's type.
  template <class Result = std::tuple<std::remove_const_t<Ts>...>>
  KOKKOS_FORCEINLINE_FUNCTION const Row& operator=(const Result& result) const& {
    return assign(result, std::index_sequence_for<Ts...>{});
  }
  // NOLINTEND(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)

  /// @cond
  /// Keeps the generic `std::swap` out, whose temporary would be one more reference.
  Row& operator=(Row&&) & = delete;
  /// @endcond

  /// Returns the values as a record.
  /// @tparam Record A record with one field for each column. If there is only one column, it may
  ///   also be that column's element type.
  template <class Record, std::enable_if_t<detail::RowConverts<Record, Values>::value, int> = 0>
  KOKKOS_FORCEINLINE_FUNCTION operator Record() const {
    if constexpr (std::is_same_v<std::tuple<Record>, Values>) {
      return std::get<0>(*this);
    } else {
      return detail::Conversion<Record, std::tuple<Ts&...>>::of(*this);
    }
  }

  /// Exchanges the values of two rows. Call it as `swap(a, b)`, without `std::`.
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
