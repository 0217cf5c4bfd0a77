#pragma once

#include <wherry/memory/accessors.hpp>
#include <wherry/soa/detail/rows.hpp>
#include <wherry/soa/soa.hpp>

namespace wherry {
namespace detail {

template <Access access>
struct ColumnAccess {
  template <class... Arguments>
  using of = Accessor<access, Arguments...>;
};

template <Access access, class... Ts>
using AccessorRows =
    typename ColumnsOf<Ts...>::template each<Rows, ColumnAccess<access>::template of>;

}  // namespace detail

/// `In`, `InOut` and `Overwrite` of an SoA: an accessor for each column. An index gives a `Row`.
template <Access access, class... Ts>
class Accessor<access, SoA<Ts...>> : public detail::AccessorRows<access, Ts...> {
 public:
  using soa_type = SoA<Ts...>;

  Accessor() = default;
  Accessor& operator=(const Accessor&) = default;

  /// Each launch makes a copy.
  KOKKOS_FUNCTION Accessor(const Accessor& other) : detail::AccessorRows<access, Ts...>(other) {
    WHERRY_ON_HOST((other.require_columns_agree();))
  }

  template <class Table, std::enable_if_t<detail::has_columns<Table>, int> = 0>
  Accessor(const Table& table)
      : detail::AccessorRows<access, Ts...>(table, [](const auto& column) { return column; }) {}
};

namespace detail {

template <Access access, class... Ts>
inline constexpr bool has_columns<Accessor<access, SoA<Ts...>>> = true;

template <Access access, class... Ts>
struct SourceTraits<Accessor<access, SoA<Ts...>>> {
  static constexpr bool is_source = false;
};

}  // namespace detail

template <class Table, std::enable_if_t<detail::has_columns<Table>, int> = 0>
In<typename Table::soa_type> in(const Table& table) {
  return table;
}

template <class Table, std::enable_if_t<detail::has_columns<Table>, int> = 0>
InOut<typename Table::soa_type> inout(const Table& table) {
  return table;
}

template <class Table, std::enable_if_t<detail::has_columns<Table>, int> = 0>
Overwrite<typename Table::soa_type> overwrite(const Table& table) {
  return table;
}

}  // namespace wherry
