#pragma once

#include <string>
#include <tuple>
#include <wherry/memory/array.hpp>
#include <wherry/memory/subview.hpp>
#include <wherry/soa/detail/columns.hpp>
#include <wherry/soa/soa_guard.hpp>

namespace wherry {

/// One `Array` for each element of a tuple, all of one shape and each tracked by itself. Each of
/// `Ts` is an element type, for one dimension, or a data type as in Kokkos; a layout may follow.
/// Copies are shallow.
template <class... Ts>
class SoA {
  using Set = detail::ColumnsOf<Ts...>;
  static_assert(Set::count > 0, "wherry::SoA: there must be at least one column");
  static_assert(Set::have_one_shape(), "wherry::SoA: all columns must have the same dimensions");
  using Columns = typename Set::template each<std::tuple, Array>;

 public:
  using soa_type = SoA;
  using array_layout = typename Set::Layout;
  static constexpr std::size_t column_count = Set::count;
  static constexpr auto rank = std::tuple_element_t<0, Columns>::rank;

  /// No elements until it is resized.
  SoA() : SoA(detail::ColumnIndices<SoA>{}) {}

  /// Zeros. The columns are labelled `label[0]`, `label[1]` and so on.
  template <class... Extent, std::enable_if_t<(std::is_integral_v<Extent> && ...), int> = 0>
  explicit SoA(const std::string& label, Extent... open_extents)
      : SoA(detail::ColumnIndices<SoA>{}, label, open_extents...) {}

  /// Shares these Arrays, which must have one shape.
  template <class... Data, class... Layouts, std::enable_if_t<(sizeof...(Data) > 0), int> = 0>
  explicit SoA(const Array<Data, Layouts>&... columns) : columns_(columns...) {
    detail::require_one_shape(columns...);
  }

  /// Converts each column as an `Array` does.
  template <class... Others>
  SoA(const SoA<Others...>& other) : columns_(other.columns_) {}

  template <std::size_t I>
  std::tuple_element_t<I, Columns> column() const {
    return std::get<I>(columns_);
  }

  /// For structured bindings. References, because nvcc crashes on a `get` that returns a value.
  template <std::size_t I>
  const std::tuple_element_t<I, Columns>& get() const& {
    return std::get<I>(columns_);
  }
  template <std::size_t I>
  std::tuple_element_t<I, Columns>& get() & {
    return std::get<I>(columns_);
  }
  template <std::size_t I>
  std::tuple_element_t<I, Columns>&& get() && {
    return std::move(std::get<I>(columns_));
  }

  /// A tuple of host snapshots, one for each column.
  auto get(CallSite site = CallSite::here()) const& {
    return std::apply([&](const auto&... each) { return std::make_tuple(each.get(site)...); },
                      columns_);
  }

  [[nodiscard]] auto host_read(CallSite site = CallSite::here()) const {
    return wherry::host_read(*this, site);
  }
  [[nodiscard]] auto host_write(CallSite site = CallSite::here()) const {
    return wherry::host_write(*this, site);
  }

  template <class Where>
  void prefetch(const Where& where, CallSite site = CallSite::here()) const {
    std::apply([&](const auto&... each) { (each.prefetch(where, site), ...); }, columns_);
  }

  /// As `Array::resize`, for all columns or, if it throws, for none.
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
  template <class... Extent>
  void resize(Extent... open_extents) {
    if (is_allocated()) return std::as_const(*this).resize(open_extents...);
    *this = SoA("", open_extents...);
  }

  std::size_t size() const { return std::get<0>(columns_).size(); }
  std::size_t extent(std::size_t d) const { return std::get<0>(columns_).extent(d); }
  int extent_int(std::size_t d) const { return std::get<0>(columns_).extent_int(d); }

 private:
  template <class...>
  friend class SoA;
  using First = std::tuple_element_t<0, Columns>;

  template <std::size_t... I>
  explicit SoA(std::index_sequence<I...> /*columns*/)
      : columns_(std::tuple_element_t<I, Columns>::unallocated("[" + std::to_string(I) + "]")...) {}

  template <std::size_t... I, class... Extent>
  SoA(std::index_sequence<I...> /*columns*/, const std::string& label, Extent... open_extents)
      : columns_(std::tuple_element_t<I, Columns>(label + "[" + std::to_string(I) + "]",
                                                  open_extents...)...) {}

  bool is_allocated() const { return std::get<0>(columns_).is_allocated(); }

  Columns columns_;
};

namespace detail {  // nvcc 12.0 cannot specialise a variable by a qualified name
template <class... Ts>
inline constexpr bool has_columns<SoA<Ts...>> = true;
}  // namespace detail

template <class... Ts>
auto get(const SoA<Ts...>& soa, CallSite site = CallSite::here()) {
  return soa.get(site);
}

template <class... Ts, class... Extent>
void resize(SoA<Ts...>& soa, Extent... open_extents) {
  soa.resize(open_extents...);
}

template <class... Ts, class... Extent>
void resize(const SoA<Ts...>& soa, Extent... open_extents) {
  soa.resize(open_extents...);
}

/// The same part of each column.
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

}  // namespace wherry

template <class... Ts>
struct std::tuple_size<wherry::SoA<Ts...>>
    : std::integral_constant<std::size_t, wherry::SoA<Ts...>::column_count> {};

template <std::size_t I, class... Ts>
struct std::tuple_element<I, wherry::SoA<Ts...>> {
  using type = decltype(std::declval<wherry::SoA<Ts...>>().template column<I>());
};
