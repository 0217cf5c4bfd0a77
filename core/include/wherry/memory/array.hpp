#pragma once

#include <array>
#include <string>
#include <wherry/diagnostics/error.hpp>
#include <wherry/memory/detail/array_storage.hpp>
#include <wherry/memory/detail/prefetch.hpp>
#include <wherry/memory/get.hpp>
#include <wherry/memory/host_guard.hpp>

namespace wherry {

template <class... Ts>
class SoA;

/// @addtogroup tracked
/// @{

/// An array that Wherry owns, and moves between host and device as needed.
///
/// Wherry tracks which parts are up to date on which side, and copies only the stale parts that a
/// call needs. An Array cannot be indexed directly. A kernel uses it through an Accessor, and the
/// host through get(), host_read() or host_write().
///
/// Copies of an Array share its elements, as copies of a View do. Memory on each side is allocated
/// at its first use there, which throws OutOfMemory if there is no room.
/// @tparam Data The data type in Kokkos's notation, such as `double**`, of rank 0 to 8. The
///   elements must be trivially copyable.
/// @tparam Layout `Kokkos::LayoutRight`, `Kokkos::LayoutLeft` or `Kokkos::LayoutStride`.
/// @par Example
/// @snippet core_test.cpp Scale
/// @snippet core_test.cpp Array
template <class Data, class Layout = Kokkos::LayoutRight>
class Array {
  using Traits = detail::DataTraits<Data>;
  using Extents = std::array<std::int64_t, detail::max_rank + 1>;
  static constexpr detail::Order order = detail::order_of<Layout>;

  static_assert(order != detail::Order::any || std::is_same_v<Layout, Kokkos::LayoutStride>,
                "wherry::Array: the layout must be LayoutRight, LayoutLeft or LayoutStride");
  static_assert(Traits::rank <= detail::max_rank, "wherry::Array: the rank is at most eight");
  static_assert(detail::is_plain_data<typename Traits::element>,
                "wherry::Array: elements must be trivially copyable, since they move as bytes");

 public:
  /// The element type without const.
  using non_const_value_type = typename Traits::element;
  /// The element type, which is const if that of `Data` is.
  using value_type = std::conditional_t<detail::is_const_data<Data>, const non_const_value_type,
                                        non_const_value_type>;
  /// The layout.
  using array_layout = Layout;
  /// The number of dimensions. Both `rank` and `rank()` work.
  static constexpr std::integral_constant<std::size_t, Traits::rank> rank{};

  /// Makes an Array that has no elements until it is resized.
  Array() : Array(unallocated({})) {}

  /// Makes an Array of zeros.
  /// @param label The Array's name in messages and reports.
  /// @param open_extents One integer for each `*` in `Data`.
  /// @throws ShapeError if an extent is negative, or the shape is too large to address.
  template <class... Extent, std::enable_if_t<(std::is_integral_v<Extent> && ...), int> = 0>
  explicit Array(const std::string& label, Extent... open_extents)
      : source_(
            detail::make_array(label, shape_with(extents_from(open_extents...).data()), order)) {}

  /// Makes an Array of zeros with strides of your choice. `Layout` must be `Kokkos::LayoutStride`.
  /// @param label The Array's name in messages and reports.
  /// @param layout The extents and the strides.
  /// @throws ShapeError if a stride is negative, elements would overlap, or an extent differs from
  ///   the one that `Data` states.
  Array(const std::string& label, const Kokkos::LayoutStride& layout) {
    static_assert(order == detail::Order::any,
                  "wherry::Array: only an Array of LayoutStride takes strides");
    Extents extents{};
    for (int d = 0; d < Traits::rank; ++d)
      extents[d] = static_cast<std::int64_t>(layout.dimension[d]);
    detail::Region shape = shape_with(extents.data());
    for (int d = 0; d < Traits::rank; ++d)
      shape.strides[d] = static_cast<std::int64_t>(layout.stride[d]);
    adopt(detail::make_array(label, shape, order));
  }

  /// Makes an Array that holds a copy of a source. The copy is made where the source lives.
  /// @param label The Array's name in messages and reports.
  /// @param from A source with the same element type and rank.
  /// @param site The call site. Leave it out.
  /// @throws ShapeError if its extents differ from those that `Data` states.
  /// @throws OutOfMemory if the copy does not fit.
  template <class From, std::enable_if_t<detail::can_be_a_source<const From>, int> = 0>
  Array(const std::string& label, const From& from, CallSite site = CallSite::here()) {
    const detail::SourceRef values = detail::TraitsOf<In<Data>>::open(In<Data>(from));
    const Extents extents =
        with_stated(values->shape().extents, std::make_index_sequence<Traits::rank>{});
    source_ = detail::make_array(label, shape_with(extents.data()), order, *values, site);
  }

  /// Shares the elements of an Array of another type.
  ///
  /// The conversion may add const, state other extents at compile time, or change the layout to
  /// `Kokkos::LayoutStride`.
  /// @param other An Array with the same element type and rank.
  /// @throws ShapeError if its extents differ from those that `Data` states.
  template <class OtherData, class OtherLayout>
  Array(const Array<OtherData, OtherLayout>& other) {
    static_assert(
        std::is_convertible_v<typename Array<OtherData, OtherLayout>::value_type(*)[],
                              value_type(*)[]> &&
            detail::DataTraits<OtherData>::rank == Traits::rank,
        "wherry::Array: a shallow copy must have the same element type and number of dimensions");
    static_assert(
        order == detail::Order::any || std::is_same_v<OtherLayout, Layout> ||
            (Traits::rank <= 1 && detail::order_of<OtherLayout> != detail::Order::any),
        "wherry::Array: a shallow copy cannot change the layout, so give a label for a deep one");
    if (other.is_allocated()) adopt(other.source_);
  }

  /// Returns a copy of the elements in a new host View, as wherry::get() does.
  auto get(CallSite site = CallSite::here()) const { return wherry::get(*this, site); }

  /// Returns a HostGuard that reads the elements, as wherry::host_read() does.
  [[nodiscard]] auto host_read(CallSite site = CallSite::here()) const {
    return wherry::host_read(*this, site);
  }
  /// Returns a HostGuard that reads and writes the elements, as wherry::host_write() does.
  [[nodiscard]] auto host_write(CallSite site = CallSite::here()) const {
    return wherry::host_write(*this, site);
  }

  /// Brings the elements up to date on a space, ahead of their use there.
  /// @param where A `Space` or a Kokkos execution space instance.
  /// @param site The call site. Leave it out.
  /// @throws SpaceError if the space is not in this build.
  /// @throws OutOfMemory if the Array does not fit there.
  template <class Where>
  void prefetch(const Where& where, CallSite site = CallSite::here()) const {
    if (is_allocated()) detail::prefetch_to(where, *source_, site);
  }

  /// Changes the extents, and keeps the value at each index that both shapes have.
  ///
  /// New elements are zero. Unlike with a View, all copies of the Array and their accessors see the
  /// new shape. No other thread may use the Array during the call.
  /// @param open_extents One integer for each `*` in `Data`.
  /// @throws ShapeError if an extent is negative, or the Array is a subview or was moved from.
  /// @throws AccessError if a HostGuard holds some of the elements.
  template <class... Extent>
  void resize(Extent... open_extents) const {
    if (!is_allocated()) throw ShapeError("a const Array that was moved from cannot be resized.");
    detail::resize_arrays(&source_, 1, extents_from(open_extents...).data());
  }
  /// Changes the extents as above, and also accepts an Array that was moved from.
  template <class... Extent>
  void resize(Extent... open_extents) {
    if (is_allocated()) return std::as_const(*this).resize(open_extents...);
    *this = Array("", open_extents...);
  }

  /// Returns the label.
  std::string label() const { return is_allocated() ? source_->label() : std::string(); }
  /// Returns the number of elements.
  std::size_t size() const { return is_allocated() ? source_->shape().size() : 0; }
  /// @{

  /// Returns the extent of dimension `d`, or 1 if there is no such dimension.
  int extent_int(std::size_t d) const { return static_cast<int>(extent(d)); }
  std::size_t extent(std::size_t d) const {
    if (d >= rank) return 1;
    return is_allocated() ? source_->shape().extents[d] : 0;
  }
  /// @}

 private:
  template <class, class>
  friend class Array;
  template <class...>
  friend class SoA;
  friend struct detail::SourceTraits<Array>;

  explicit Array(detail::SourceRef source) { adopt(std::move(source)); }

  static Array unallocated(const std::string& label) {
    return Array(detail::make_unallocated_array(label, sizeof(value_type), Traits::rank, order));
  }

  /// False only after a move.
  bool is_allocated() const { return source_.get() != nullptr; }

  void adopt(detail::SourceRef source) {
    detail::require_extents(*source, detail::Shape<Data, Layout>::stated);
    source_ = std::move(source);
  }

  template <class... Extent>
  static Extents extents_from(Extent... open_extents) {
    static_assert((std::is_integral_v<Extent> && ...) && sizeof...(Extent) == Traits::dynamic_rank,
                  "wherry::Array: give one integer extent for each * in the data type");
    const Extents open{static_cast<std::int64_t>(open_extents)...};
    return with_stated(open.data(), std::make_index_sequence<Traits::rank>{});
  }

  template <std::size_t... d>
  static Extents with_stated([[maybe_unused]] const std::int64_t* open,
                             std::index_sequence<d...> /*dimensions*/) {
    return {(detail::static_extent<Data, d> != 0 ? detail::static_extent<Data, d> : open[d])...};
  }

  static detail::Region shape_with(const std::int64_t* extents) {
    return detail::make_region(sizeof(value_type), Traits::rank, extents, order);
  }

  detail::SourceRef source_;
};

/// Resizes an Array, as Array::resize() does.
/// @param array The Array. All its copies see the new shape.
/// @param open_extents One integer for each `*` in `Data`.
/// @throws ShapeError if an extent is negative, or the Array is a subview.
/// @throws AccessError if a HostGuard holds some of the elements.
/// @par Example
/// @snippet core_test.cpp resize
template <class Data, class Layout, class... Extent>
void resize(Array<Data, Layout>& array, Extent... open_extents) {
  array.resize(open_extents...);
}

/// Resizes an Array through a const handle, which must not have been moved from.
template <class Data, class Layout, class... Extent>
void resize(const Array<Data, Layout>& array, Extent... open_extents) {
  array.resize(open_extents...);
}

/// @}

template <class Data, class Layout>
struct detail::SourceTraits<Array<Data, Layout>> : SourceFacts<Data, Layout, is_const_data<Data>> {
  static SourceRef open(const Array<Data, Layout>& array) {
    return share_or_empty(array.source_.get(), sizeof(typename DataTraits<Data>::element),
                          DataTraits<Data>::rank);
  }
  static Array<Data, Layout> array_of(SourceRef source) {
    return Array<Data, Layout>(std::move(source));
  }
};

}  // namespace wherry
