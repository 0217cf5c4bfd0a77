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

/// @addtogroup maps
/// @{

/// A kernel's handle to all columns of an SoA. Write it as `In<SoA<...>>`, and so on.
///
/// Indexing it with `()` or `[]` gives a Row, and `column<I>()` gives the accessor of one column.
/// It also has `extent`, `extent_int`, `size`, `rank` and `column_count`, as the SoA does. Its
/// `value_type` is a `std::tuple` of the element types.
///
/// A launch moves all columns. To move only one, give the functor an accessor of that column.
/// @par Example
/// @snippet maps_test.cpp Push
/// @snippet maps_test.cpp SoA
template <Access access, class... Ts>
class Accessor<access, SoA<Ts...>> : public detail::AccessorRows<access, Ts...> {
 public:
  /// The type of the SoA.
  using soa_type = SoA<Ts...>;

  /// Makes an accessor with no data.
  Accessor() = default;
  /// Makes this a handle to the same columns as another accessor.
  Accessor& operator=(const Accessor&) = default;

  /// Makes a handle to the same columns. Each launch makes such a copy.
  /// @throws ShapeError if one column was resized without the others.
  KOKKOS_FUNCTION Accessor(const Accessor& other) : detail::AccessorRows<access, Ts...>(other) {
    WHERRY_ON_HOST((other.require_columns_agree();))
  }

  /// Converts from an SoA, or from another accessor of one.
  /// @throws ShapeError if one column was resized without the others.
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

/// Makes an accessor through which a kernel reads all columns of an SoA.
/// @param table An SoA, or an accessor of one.
/// @throws ShapeError if one column was resized without the others.
template <class Table, std::enable_if_t<detail::has_columns<Table>, int> = 0>
In<typename Table::soa_type> in(const Table& table) {
  return table;
}

/// Makes an accessor through which a kernel reads and writes all columns of an SoA.
template <class Table, std::enable_if_t<detail::has_columns<Table>, int> = 0>
InOut<typename Table::soa_type> inout(const Table& table) {
  return table;
}

/// Makes an accessor through which a kernel writes every element of all columns of an SoA.
template <class Table, std::enable_if_t<detail::has_columns<Table>, int> = 0>
Overwrite<typename Table::soa_type> overwrite(const Table& table) {
  return table;
}

/// @}

}  // namespace wherry
