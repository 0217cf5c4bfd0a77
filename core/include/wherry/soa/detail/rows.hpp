#pragma once

#include <wherry/soa/detail/columns.hpp>
#include <wherry/soa/row.hpp>

namespace wherry::detail {

/// Indexes columns of one shape together. They are accessors, or host guards.
template <class Indices, class... Columns>
class IndexedRows;

template <std::size_t... I, class... Columns>
class IndexedRows<std::index_sequence<I...>, Columns...> {
 public:
  using value_type = std::tuple<typename Columns::non_const_value_type...>;
  static constexpr std::size_t column_count = sizeof...(Columns);
  static constexpr auto rank = std::tuple_element_t<0, std::tuple<Columns...>>::rank;

  IndexedRows() = default;

  /// Each column is made from `open(table's column)`.
  template <class Table, class Open>
  IndexedRows(const Table& table, const Open& open)
      : columns_{{Columns(open(table.template column<I>()))}...} {
    static_assert(Table::column_count == column_count,
                  "wherry: an accessor and its SoA must have the same number of columns");
    require_one_shape(table.template column<I>()...);
  }

  WHERRY_AS_CALLED
  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION Row<typename Columns::value_type...> operator()(
      Index... index) const {
    return {FromCells{}, item<I>(columns_)(index...)...};
  }

  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION Row<typename Columns::value_type...> operator[](Index index) const {
    return (*this)(index);
  }

  template <std::size_t which>
  KOKKOS_FORCEINLINE_FUNCTION const auto& column() const {
    return item<which>(columns_);
  }

  WHERRY_AS_CALLED
  KOKKOS_FORCEINLINE_FUNCTION std::size_t extent(std::size_t d) const {
    return column<0>().extent(d);
  }
  KOKKOS_FORCEINLINE_FUNCTION int extent_int(std::size_t d) const {
    return static_cast<int>(extent(d));
  }
  WHERRY_AS_CALLED
  KOKKOS_FORCEINLINE_FUNCTION std::size_t size() const { return column<0>().size(); }

 protected:
  /// A column may have been resized by itself, and its accessor follows.
  void require_columns_agree() const {
    for (std::size_t d = 0; d < rank; ++d) {
      if (((column<I>().extent(d) != extent(d)) || ...)) require_one_shape(column<I>()...);
    }
  }

  void release_columns() { (item<I>(columns_).release(), ...); }

 private:
  List<Columns...> columns_;
};

template <class... Columns>
using Rows = IndexedRows<std::index_sequence_for<Columns...>, Columns...>;

}  // namespace wherry::detail
