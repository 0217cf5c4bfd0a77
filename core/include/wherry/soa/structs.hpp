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

/// @addtogroup maps
/// @{

/// Copies an array of structs into a new SoA, which has one column for each member.
/// @param where A `Space` or a Kokkos execution space instance.
/// @param label The name of this call in messages, reports and profilers.
/// @param structs A source whose elements are records.
/// @throws Error The errors of wherry::parallel_for() apply here too.
/// @par Example
/// @snippet maps_test.cpp Particle
/// @snippet maps_test.cpp to_soa
template <class Where, class Structs, std::enable_if_t<detail::is_where<Where>, int> = 0>
[[nodiscard]] auto to_soa(const Where& where, const Label& label, const Structs& structs) {
  return detail::split_structs(where, label, structs);
}

/// Copies an array of structs into a new SoA, on the default space.
template <class Structs>
[[nodiscard]] auto to_soa(const Label& label, const Structs& structs) {
  return detail::split_structs(detail::Anywhere{}, label, structs);
}

/// Copies an SoA into a new Array of structs.
/// @tparam Struct A record with one field for each column.
/// @param where A `Space` or a Kokkos execution space instance.
/// @param label The name of this call in messages, reports and profilers.
/// @param soa The SoA to copy.
/// @throws Error The errors of wherry::parallel_for() apply here too.
/// @par Example
/// @snippet maps_test.cpp to_structs
template <class Struct, class Where, class... Ts,
          std::enable_if_t<detail::is_where<Where>, int> = 0>
[[nodiscard]] auto to_structs(const Where& where, const Label& label, const SoA<Ts...>& soa) {
  return detail::join_columns<Struct>(where, label, soa);
}

/// Copies an SoA into a new Array of structs, on the default space.
template <class Struct, class... Ts>
[[nodiscard]] auto to_structs(const Label& label, const SoA<Ts...>& soa) {
  return detail::join_columns<Struct>(detail::Anywhere{}, label, soa);
}

/// @}

}  // namespace wherry
