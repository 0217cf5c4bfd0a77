#pragma once

#include <wherry/soa/detail/convert.hpp>

namespace wherry {
namespace detail {

struct FromCells {};

template <class T>
inline constexpr bool is_std_tuple = false;
template <class... Ts>
inline constexpr bool is_std_tuple<std::tuple<Ts...>> = true;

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
  KOKKOS_FORCEINLINE_FUNCTION const Row& operator=(const Row& other) const {
    return assign(other, std::index_sequence_for<Ts...>{});
  }
  template <class Result = Values>
  KOKKOS_FORCEINLINE_FUNCTION const Row& operator=(const Result& result) const {
    return assign(result, std::index_sequence_for<Ts...>{});
  }
  // NOLINTEND(misc-unconventional-assign-operator,bugprone-unhandled-self-assignment)

  template <class Record,
            std::enable_if_t<!detail::is_std_tuple<Record> && detail::Fields<Record>::is_record &&
                                 !std::is_base_of_v<std::tuple<Ts&...>, Record>,
                             int> = 0,
            std::enable_if_t<detail::Conversion<Record, Values>::exists, int> = 0>
  KOKKOS_FORCEINLINE_FUNCTION operator Record() const {
    return detail::Conversion<Record, std::tuple<Ts&...>>::of(*this);
  }

 private:
  template <class Result, std::size_t... I>
  KOKKOS_FORCEINLINE_FUNCTION const Row& assign(const Result& result,
                                                std::index_sequence<I...> /*columns*/) const {
    using Split = detail::Split<Result, std::remove_const_t<Ts>...>;
    constexpr bool is_writable = !(std::is_const_v<Ts> || ...);
    static_assert(is_writable, "wherry: a row that is only read cannot be assigned, so use inout");
    static_assert(Split::counts_agree && Split::types_agree,
                  "wherry: a row takes one value for each column, which converts to its type");
    if constexpr (is_writable && Split::counts_agree && Split::types_agree) {
      detail::put_each(Split::of(result), std::get<I>(*this)...);
    }
    return *this;
  }
};

template <class... Ts>
struct detail::Fields<Row<Ts...>> : detail::TupleFields<std::tuple<Ts&...>> {};

}  // namespace wherry

template <class... Ts>
struct std::tuple_size<wherry::Row<Ts...>> : std::tuple_size<std::tuple<Ts&...>> {};

template <std::size_t I, class... Ts>
struct std::tuple_element<I, wherry::Row<Ts...>> : std::tuple_element<I, std::tuple<Ts&...>> {};
