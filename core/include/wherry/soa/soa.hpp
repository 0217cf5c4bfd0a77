#pragma once

#include <string>
#include <tuple>
#include <wherry/memory/array.hpp>
#include <wherry/memory/subview.hpp>
#include <wherry/soa/detail/columns.hpp>
#include <wherry/soa/soa_guard.hpp>

namespace wherry {

/// @addtogroup maps
/// @{

/// A structure of arrays: several Arrays of one shape, which are called its columns.
///
/// Each column is tracked separately. Copies of an SoA share its columns. `auto [a, b] = soa` gives
/// the columns. A kernel uses all of them through an accessor such as `InOut<SoA<double, float>>`.
/// @tparam Ts One type for each column, optionally followed by a layout. A plain element type, such
///   as `float`, means one dimension. For more, use Kokkos's notation, such as `float**`.
/// @par Example
/// @snippet maps_test.cpp Push
/// @snippet maps_test.cpp SoA
template <class... Ts>
class SoA {
  using Set = detail::ColumnsOf<Ts...>;
  static_assert(Set::count > 0, "wherry::SoA: there must be at least one column");
  static_assert(Set::have_one_shape(), "wherry::SoA: all columns must have the same dimensions");
  using Columns = typename Set::template each<std::tuple, Array>;

 public:
  /// This type. An accessor of an SoA has the same member type.
  using soa_type = SoA;
  /// The layout of the columns, which is `Kokkos::LayoutRight` unless `Ts` ends in another.
  using array_layout = typename Set::Layout;
  /// The number of columns.
  static constexpr std::size_t column_count = Set::count;
  /// The number of dimensions of each column. Both `rank` and `rank()` work.
  static constexpr auto rank = std::tuple_element_t<0, Columns>::rank;

  /// The `Array` that holds column `I`.
  template <std::size_t I>
  using column_type = std::tuple_element_t<I, Columns>;

  /// Makes an SoA that has no elements until it is resized.
  SoA() : SoA(detail::ColumnIndices<SoA>{}) {}

  /// Makes an SoA of zeros.
  /// @param label The SoA's name. The columns are labelled `label[0]`, `label[1]` and so on.
  /// @param open_extents One integer for each dimension whose extent the type does not state.
  /// @throws ShapeError if an extent is negative, or the shape is too large to address.
  template <class... Extent, std::enable_if_t<(std::is_integral_v<Extent> && ...), int> = 0>
  explicit SoA(const std::string& label, Extent... open_extents)
      : SoA(detail::ColumnIndices<SoA>{}, label, open_extents...) {}

  /// Makes an SoA that shares existing Arrays.
  /// @param columns One Array for each column.
  /// @throws ShapeError if their shapes differ.
  template <class... Data, class... Layouts, std::enable_if_t<(sizeof...(Data) > 0), int> = 0>
  explicit SoA(const Array<Data, Layouts>&... columns) : columns_(columns...) {
    detail::require_one_shape(columns...);
  }

  /// Shares the columns of an SoA of another type. Each column converts as an Array does.
  template <class... Others>
  SoA(const SoA<Others...>& other) : columns_(other.columns_) {}

  /// Returns column `I`, as an Array that shares its elements.
  template <std::size_t I>
  column_type<I> column() const {
    return std::get<I>(columns_);
  }

  /// @{

  /// Returns a reference to column `I`. Structured bindings use this.
  // References, because nvcc crashes on a `get` that returns a value.
  template <std::size_t I>
  const column_type<I>& get() const& {
    return std::get<I>(columns_);
  }
  template <std::size_t I>
  column_type<I>& get() & {
    return std::get<I>(columns_);
  }
  template <std::size_t I>
  column_type<I>&& get() && {
    return std::move(std::get<I>(columns_));
  }
  /// @}

  /// Returns a `std::tuple` with a copy of each column in a new host View.
  auto get(CallSite site = CallSite::here()) const& {
    return std::apply([&](const auto&... each) { return std::make_tuple(each.get(site)...); },
                      columns_);
  }

  /// Returns an SoAGuard that reads all columns, as wherry::host_read() does.
  [[nodiscard]] auto host_read(CallSite site = CallSite::here()) const {
    return wherry::host_read(*this, site);
  }
  /// Returns an SoAGuard that reads and writes all columns, as wherry::host_write() does.
  [[nodiscard]] auto host_write(CallSite site = CallSite::here()) const {
    return wherry::host_write(*this, site);
  }

  /// Brings all columns up to date on a space, as Array::prefetch() does.
  template <class Where>
  void prefetch(const Where& where, CallSite site = CallSite::here()) const {
    std::apply([&](const auto&... each) { (each.prefetch(where, site), ...); }, columns_);
  }

  /// Resizes all columns, as Array::resize() does. If it throws, no column has changed.
  /// @param open_extents One integer for each dimension whose extent the type does not state.
  /// @throws ShapeError if an extent is negative, or the SoA is a subview or was moved from.
  /// @throws AccessError if a guard holds some of the elements.
  template <class... Extent>
  void resize(Extent... open_extents) const {
    if (!is_allocated()) throw ShapeError("a const SoA that was moved from cannot be resized.");
    const auto extents = First::extents_from(open_extents...);
    std::apply(
        [&](const auto&... each) {
          const detail::SourceRef arrays[] = {detail::TraitsOf<decltype(each)>::open(each)...};
          detail::resize_arrays(arrays, column_count, extents.data());
        },
        columns_);
  }
  /// Resizes all columns as above, and also accepts an SoA that was moved from.
  template <class... Extent>
  void resize(Extent... open_extents) {
    if (is_allocated()) return std::as_const(*this).resize(open_extents...);
    *this = SoA("", open_extents...);
  }

  /// Returns the number of elements in each column.
  std::size_t size() const { return std::get<0>(columns_).size(); }
  /// @{

  /// Returns the extent of dimension `d`.
  std::size_t extent(std::size_t d) const { return std::get<0>(columns_).extent(d); }
  int extent_int(std::size_t d) const { return std::get<0>(columns_).extent_int(d); }
  /// @}

 private:
  template <class...>
  friend class SoA;
  using First = std::tuple_element_t<0, Columns>;

  template <std::size_t... I>
  explicit SoA(std::index_sequence<I...> /*columns*/)
      : columns_(column_type<I>::unallocated("[" + std::to_string(I) + "]")...) {}

  template <std::size_t... I, class... Extent>
  SoA(std::index_sequence<I...> /*columns*/, const std::string& label, Extent... open_extents)
      : columns_(column_type<I>(label + "[" + std::to_string(I) + "]", open_extents...)...) {}

  bool is_allocated() const { return std::get<0>(columns_).is_allocated(); }

  Columns columns_;
};

namespace detail {  // nvcc 12.0 cannot specialise a variable by a qualified name
template <class... Ts>
inline constexpr bool has_columns<SoA<Ts...>> = true;
}  // namespace detail

/// Returns a `std::tuple` with a copy of each column of an SoA in a new host View.
template <class... Ts>
auto get(const SoA<Ts...>& soa, CallSite site = CallSite::here()) {
  return soa.get(site);
}

/// Resizes all columns of an SoA, as SoA::resize() does.
template <class... Ts, class... Extent>
void resize(SoA<Ts...>& soa, Extent... open_extents) {
  soa.resize(open_extents...);
}

/// Resizes all columns through a const handle, which must not have been moved from.
template <class... Ts, class... Extent>
void resize(const SoA<Ts...>& soa, Extent... open_extents) {
  soa.resize(open_extents...);
}

/// Returns an SoA that shares the same part of each column.
/// @param soa The whole SoA.
/// @param arguments An index, a pair or `Kokkos::ALL` for each dimension. At least one is not an
///   index.
/// @throws ShapeError if an index or a range is out of bounds.
template <class... Ts, class... Arguments>
auto subview(const SoA<Ts...>& soa, Arguments... arguments) {
  const auto gather = [](const auto& first, const auto&... rest) {
    using Part = std::decay_t<decltype(first)>;
    static_assert(Part::rank > 0, "wherry::subview: a part of an SoA must keep a dimension");
    return detail::SoAOf<Part::rank, typename Part::array_layout, typename Part::value_type,
                         typename std::decay_t<decltype(rest)>::value_type...>(first, rest...);
  };
  return detail::with_columns(
      soa, [&](const auto&... each) { return gather(wherry::subview(each, arguments...)...); });
}

/// @}

}  // namespace wherry

template <class... Ts>
struct std::tuple_size<wherry::SoA<Ts...>>
    : std::integral_constant<std::size_t, wherry::SoA<Ts...>::column_count> {};

template <std::size_t I, class... Ts>
struct std::tuple_element<I, wherry::SoA<Ts...>> {
  using type = decltype(std::declval<wherry::SoA<Ts...>>().template column<I>());
};
