#pragma once

#include <type_traits>
#include <wherry/memory/detail/checking.hpp>
#include <wherry/memory/detail/dual_view.hpp>
#include <wherry/memory/detail/padding.hpp>
#include <wherry/memory/detail/shape.hpp>
#include <wherry/memory/detail/source_traits.hpp>

namespace wherry {

template <Access access, class Data, class... Properties>
class Accessor;

namespace detail {

template <class T>
inline constexpr bool is_accessor = false;
template <Access access, class Data, class... Properties>
inline constexpr bool is_accessor<Accessor<access, Data, Properties...>> = true;

}  // namespace detail

/// A kernel's handle to its data. Write it as #In, #InOut or #Overwrite.
///
/// A functor holds accessors where a Kokkos functor holds Views. A launch finds them, and makes
/// their data available on the space that runs the kernel. Inside the kernel, an accessor is
/// indexed like a View. Outside a kernel it has a shape but no data, so use host_read() or
/// host_write() there.
///
/// The functor must hold the accessor by value. One that is reached through `this` or a `[&]`
/// capture has no data. An accessor of a vector or a pointer becomes invalid when that memory is
/// reallocated or freed.
/// @tparam access Whether the kernel reads the data, writes it, or both.
/// @tparam Data The data type in Kokkos's notation, such as `double**`, of rank 0 to 8. The
///   elements must be trivially copyable.
/// @tparam Properties An optional layout, and optionally `Kokkos::MemoryTraits<Kokkos::Atomic>`.
///   Without a layout, the accessor keeps the strides of its source. With one, data in another
///   layout is copied.
/// @ingroup accessors
/// @par Example
/// @snippet core_test.cpp Scale
/// @snippet core_test.cpp Accessor
template <Access access, class Data, class... Properties>
class Accessor {
  using Value = typename detail::DataTraits<Data>::element;
  static constexpr int dimensions = detail::DataTraits<Data>::rank;
  static constexpr bool atomic = (detail::is_atomic_trait<Properties> || ...);
  using UnmanagedTraits = Kokkos::MemoryTraits<Kokkos::Unmanaged | (atomic ? Kokkos::Atomic : 0)>;

  static_assert(dimensions <= detail::max_rank, "wherry: an accessor has at most eight dimensions");
  static_assert(
      detail::is_plain_data<Value>,
      "wherry: an accessor's elements must be trivially copyable, since they move as bytes");
  static_assert(((Kokkos::is_array_layout<Properties>::value ||
                  Kokkos::is_memory_traits<Properties>::value) &&
                 ...),
                "wherry: an accessor takes a layout and memory traits, but no memory space");

 public:
  /// The element type, which is const for #In.
  using value_type = std::conditional_t<access == Access::in, const Value, Value>;
  /// The element type without const.
  using non_const_value_type = Value;
  /// `Data` with `value_type` as its element type.
  using data_type = typename detail::DataTraits<Data>::template with_element<value_type>;
  /// The stated layout, or `Kokkos::LayoutStride` if none is stated.
  using array_layout = detail::LayoutAmong<Properties...>;
  /// The unmanaged `Kokkos::View` in `Kokkos::AnonymousSpace` that view() returns.
  using view_type = Kokkos::View<data_type, array_layout, Kokkos::AnonymousSpace, UnmanagedTraits>;
  /// The number of dimensions. Both `rank` and `rank()` work.
  static constexpr std::integral_constant<std::size_t, dimensions> rank{};

  /// Makes an accessor with no data.
  Accessor() = default;

  /// Converts from a source with the same element type and rank.
  /// @param from The source. It cannot be a temporary `std::vector`. Only #In takes const data.
  /// @throws ShapeError if its extents differ from those that `Data` states.
  template <class From, std::enable_if_t<(detail::can_be_a_source<From> ||
                                          detail::is_like_a_view<std::decay_t<From>>)&&!detail::
                                             is_accessor<std::decay_t<From>>,
                                         int> = 0>
  Accessor(From&& from) {  // NOLINT(bugprone-forwarding-reference-overload)
    using Traits = detail::RequiredSource<From>;
    static_assert(
        !Traits::is_container || std::is_lvalue_reference_v<From>,
        "wherry: a std::vector is borrowed, so it cannot be a temporary one, nor can a std::array");
    constexpr bool is_const =
        Traits::is_container && std::is_const_v<std::remove_reference_t<From>>;
    if constexpr (detail::can_be_a_source<From>)
      check_source<typename Traits::element, Traits::rank, Traits::is_read_only || is_const>();
    adopt(Traits::open(from));
  }

  /// Borrows the memory at a host or device pointer.
  /// @param data The elements, packed in the stated layout, or else in `Kokkos::LayoutRight`.
  /// @param extents One integer for each dimension.
  /// @throws ShapeError if an extent is negative, or differs from the one that `Data` states.
  /// @throws Error if `data` is null and the shape is not empty.
  template <class T, class... Extent,
            std::enable_if_t<dimensions == 0 || (sizeof...(Extent) > 0), int> = 0>
  explicit Accessor(T* data, Extent... extents) {
    static_assert((std::is_integral_v<Extent> && ...), "wherry: extents must be integers");
    check_source<detail::Element<T>, sizeof...(Extent), std::is_const_v<T>>();
    const std::int64_t all[] = {static_cast<std::int64_t>(extents)..., 0};
    adopt(detail::borrow_pointer(data, sizeof(T), dimensions, all, detail::order_of<array_layout>));
  }

  /// Converts from another accessor with the same element type and rank.
  ///
  /// An #In converts only to another #In. Inside a kernel, a conversion that would change the
  /// layout or the extents aborts.
  template <Access other_access, class OtherData, class... Others>
  KOKKOS_FUNCTION Accessor(const Accessor<other_access, OtherData, Others...>& other)
      : handle_(other.handle_) {
    check_source<typename detail::DataTraits<OtherData>::element,
                 detail::DataTraits<OtherData>::rank, other_access == Access::in>();
    const bool is_unbound = other.data() == nullptr && handle_.source != nullptr;
    WHERRY_ON_HOST((if (is_unbound) shape_.take(*handle_.source);))
    if (!is_unbound && !shape_.take_from(other.shape_) && handle_.data != nullptr) {
      Kokkos::abort("wherry: inside a kernel, an accessor cannot change its layout or extents");
    }
    report_copy();
  }

  /// @{

  /// Makes this a handle to the same data as `other`.
  KOKKOS_FUNCTION Accessor(const Accessor& other) : handle_(other.handle_), shape_(other.shape_) {
    report_copy();
  }

  KOKKOS_FUNCTION Accessor& operator=(const Accessor& other) {
    if (this == &other) return *this;
    report_end();
    handle_ = other.handle_;
    shape_ = other.shape_;
    report_copy();
    return *this;
  }
  /// @}

  /// @cond
  KOKKOS_FUNCTION ~Accessor() { report_end(); }
  /// @endcond

  /// Returns the element at the given indices. Call it only inside a kernel.
  /// @param index One integer for each dimension.
  /// @throws AccessError if host code calls it outside a kernel.
  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION decltype(auto) operator()(Index... index) const {
    value_type* const element = address_of(index...);
    if constexpr (atomic) {
      return Kokkos::View<value_type, Kokkos::AnonymousSpace, UnmanagedTraits>(element)();
    } else {
      return *element;
    }
  }

  /// Returns the element at `index` of a one-dimensional accessor.
  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION decltype(auto) operator[](Index index) const {
    return (*this)(index);
  }

  /// Returns a pointer to the first element inside a kernel, and null outside one.
  KOKKOS_FORCEINLINE_FUNCTION value_type* data() const {
    WHERRY_ON_HOST((if (may_be_checked() && handle_.source != nullptr)
                        detail::note_raw_access(*handle_.source);))
    return static_cast<value_type*>(handle_.data);
  }
  /// @{

  /// Returns the extent of dimension `d`.
  KOKKOS_FORCEINLINE_FUNCTION std::size_t extent(std::size_t d) const { return shape().extent(d); }
  KOKKOS_FORCEINLINE_FUNCTION int extent_int(std::size_t d) const {
    return static_cast<int>(extent(d));
  }
  /// @}
  /// Returns the stride of dimension `d`, in elements.
  KOKKOS_FORCEINLINE_FUNCTION std::size_t stride(std::size_t d) const { return shape().stride(d); }
  /// Returns the number of elements.
  KOKKOS_FORCEINLINE_FUNCTION std::size_t size() const { return shape().size(); }
  /// Returns an unmanaged `Kokkos::View` of the data, for use inside a kernel.
  KOKKOS_FUNCTION view_type view() const { return view_type(data(), shape().layout()); }

 private:
  template <Access, class, class...>
  friend class Accessor;
  friend struct detail::SourceTraits<Accessor>;
  using OwnShape = detail::Shape<Data, array_layout>;

  template <class FromValue, int from_rank, bool read_only>
  KOKKOS_FUNCTION static constexpr void check_source() {
    static_assert(std::is_same_v<FromValue, Value>,
                  "wherry: an accessor and its source must have the same element type");
    static_assert(from_rank == dimensions,
                  "wherry: an accessor and its source must have the same number of dimensions");
    static_assert(access == Access::in || !read_only,
                  "wherry: const data cannot be written, so use In or host_read");
  }

  void adopt(detail::SourceRef source) {
    shape_.take(*source);
    handle_.source = source.detach();
  }

  static const detail::Demand& demand() {
    static constexpr detail::Demand value{
        access,
        detail::order_of<array_layout>,
        dimensions,
        sizeof(Value),
        alignof(Value),
        false,
        detail::checks_bounds,
        OwnShape::states_extents ? OwnShape::stated : nullptr,
        &detail::signature_with<detail::PlainData<Data>>,
        detail::padding_clearer<Value, access == Access::overwrite>()};
    return value;
  }

  [[gnu::always_inline]] static bool may_be_checked() {
    return !detail::is_known(detail::opaque_zero);
  }

  /// Outside a launch, the shape is the source's own, which a resize may have changed.
  KOKKOS_FORCEINLINE_FUNCTION OwnShape shape() const {
    OwnShape now = shape_;
    WHERRY_ON_HOST((if (may_be_checked() && handle_.source != nullptr && handle_.data == nullptr)
                        now.take(handle_.source->shape());))
    return now;
  }

  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION value_type* address_of(Index... index) const {
    if constexpr (detail::checks_bounds) {
      detail::Fault* const fault =
          static_cast<const detail::CheckedHandle&>(static_cast<const detail::Handle&>(handle_))
              .fault;
      if (fault != nullptr && !shape_.contains(index...)) return fault->take<Value>(index...);
    }
    WHERRY_ON_HOST((if (may_be_checked() && needs_a_check(index...)) {
      const std::int64_t all[] = {static_cast<std::int64_t>(index)..., 0};
      return static_cast<value_type*>(detail::checked_element(handle_.source, all, demand()));
    }))
    return static_cast<value_type*>(handle_.data) + shape_.offset(index...);
  }

  template <class... Index>
  [[gnu::always_inline]] bool needs_a_check(Index... index) const {
    constexpr bool counts_touches = access == Access::overwrite &&
                                    detail::notes_indexing(sizeof(Value), !std::is_scalar_v<Value>);
    return handle_.data == nullptr ||
           (handle_.source != nullptr && (counts_touches || !shape_.contains(index...)));
  }

  KOKKOS_FORCEINLINE_FUNCTION void report_copy() const {
    WHERRY_ON_HOST((if (handle_.source != nullptr)
                        detail::accessor_copied(handle_, shape_.lengths(), demand());))
  }
  KOKKOS_FORCEINLINE_FUNCTION void report_end() const {
    WHERRY_ON_HOST((if (handle_.source != nullptr) detail::accessor_destroyed(handle_);))
  }

  std::conditional_t<detail::checks_bounds, detail::CheckedHandle, detail::Handle> handle_;
  OwnShape shape_;
};

namespace detail {

/// An accessor stands for its source.
template <Access access, class Data, class... Properties>
struct SourceTraits<Accessor<access, Data, Properties...>>
    : SourceFacts<Data, LayoutAmong<Properties...>, access == Access::in,
                  (is_atomic_trait<Properties> || ...)> {
  static SourceRef open(const Accessor<access, Data, Properties...>& accessor) {
    return share_or_empty(accessor.handle_.source, sizeof(typename DataTraits<Data>::element),
                          DataTraits<Data>::rank);
  }
};

}  // namespace detail
}  // namespace wherry
