#pragma once

// Conversions between an SoA and an array of structs.

#include <wherry/soa/detail/unchanged.hpp>
#include <wherry/soa/map.hpp>

namespace wherry {
namespace detail {

template <class Where, class Structs>
auto split_structs(const Where& where, const Label& label, const Structs& structs) {
  static_assert(Fields<typename RequiredSource<Structs>::element>::is_record,
                "wherry::to_soa: the elements must be tuples, pairs, small arrays, or structs of "
                "at most 16 members with no array or base class");
  return map_to_new(where, label, "to_soa", Unchanged{}, structs);
}

template <class Struct, class Where, class Table>
auto join_columns(const Where& where, const Label& label, const Table& soa) {
  using Values = typename In<Table>::value_type;
  constexpr bool fits = Conversion<Struct, Values>::exists;
  static_assert(fits,
                "wherry::to_structs: the struct must have one member for each column, to which "
                "that converts");
  if constexpr (fits) {
    return map_to_new<Struct>(where, label, "to_structs", Gather<Values>{}, soa);
  } else {
    return 0;
  }
}

}  // namespace detail

/// A new `SoA` with one column for each member of a source's elements.
template <class Where, class Structs, std::enable_if_t<detail::is_where<Where>, int> = 0>
[[nodiscard]] auto to_soa(const Where& where, const Label& label, const Structs& structs) {
  return detail::split_structs(where, label, structs);
}

template <class Structs>
[[nodiscard]] auto to_soa(const Label& label, const Structs& structs) {
  return detail::split_structs(detail::Anywhere{}, label, structs);
}

/// A new `Array` of `Struct`, which has one member for each column.
template <class Struct, class Where, class... Ts,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
[[nodiscard]] auto to_structs(const Where& where, const Label& label, const SoA<Ts...>& soa) {
  return detail::join_columns<Struct>(where, label, soa);
}

template <class Struct, class... Ts>
[[nodiscard]] auto to_structs(const Label& label, const SoA<Ts...>& soa) {
  return detail::join_columns<Struct>(detail::Anywhere{}, label, soa);
}

}  // namespace wherry
