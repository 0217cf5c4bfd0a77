#pragma once

// The template arguments of an SoA, taken apart.

#include <wherry/memory/array.hpp>

namespace wherry::detail {

/// A bare element type stands for one dimension.
template <class T>
using ColumnData = std::conditional_t<DataTraits<T>::rank == 0, Element<T>*, PlainData<T>>;

template <class ArrayLayout, class... Data>
struct ColumnSet {
  using Layout = ArrayLayout;
  static constexpr std::size_t count = sizeof...(Data);

  /// `Of<Data, Layout>` for each column, as the arguments of `Into`.
  template <template <class...> class Into, template <class...> class Of>
  using each = Into<Of<Data, Layout>...>;

  static constexpr bool have_one_shape() {
    using Shapes = std::tuple<typename DataTraits<Data>::template with_element<char>*...>;
    return (std::is_same_v<typename DataTraits<Data>::template with_element<char>*,
                           std::tuple_element_t<0, Shapes>> &&
            ...);
  }
};

template <class Found, class... Rest>
struct FindColumns {
  using type = Found;
};
template <class Layout, class... Data, class Next, class... Rest>
struct FindColumns<ColumnSet<Layout, Data...>, Next, Rest...>
    : FindColumns<std::conditional_t<Kokkos::is_array_layout<Next>::value, ColumnSet<Next, Data...>,
                                     ColumnSet<Layout, Data..., ColumnData<Next>>>,
                  Rest...> {};

template <class... Ts>
using ColumnsOf = typename FindColumns<ColumnSet<Kokkos::LayoutRight>, Ts...>::type;

/// The shortest way to write the SoA of these elements.
template <int rank, class Layout, class... Elements>
using SoAOf = std::conditional_t<std::is_same_v<Layout, Kokkos::LayoutRight>,
                                 SoA<typename PointersTo<Elements, rank == 1 ? 0 : rank>::type...>,
                                 SoA<typename PointersTo<Elements, rank>::type..., Layout>>;

/// Throws a `ShapeError` unless all have one shape.
void require_equal_shapes(const SourceRef* columns, int count);

template <class... Columns>
void require_one_shape(const Columns&... columns) {
  const SourceRef sources[] = {TraitsOf<Columns>::open(columns)...};
  require_equal_shapes(sources, sizeof...(Columns));
}

/// The indices of the columns of anything that has them.
template <class Table>
using ColumnIndices = std::make_index_sequence<Table::column_count>;

template <class Table, class Fn, std::size_t... I>
decltype(auto) with_columns(const Table& table, const Fn& fn, std::index_sequence<I...> /*all*/) {
  return fn(table.template column<I>()...);
}

/// Returns `fn(columns...)`.
template <class Table, class Fn>
decltype(auto) with_columns(const Table& table, const Fn& fn) {
  return with_columns(table, fn, ColumnIndices<Table>{});
}

}  // namespace wherry::detail
