#pragma once

#include <algorithm>
#include <string>
#include <wherry/kokkos/detail/copies.hpp>
#include <wherry/kokkos/detail/cuts.hpp>
#include <wherry/kokkos/detail/forwarding.hpp>
#include <wherry/memory/detail/checking.hpp>

namespace wherry::kokkos {

/// @addtogroup kokkos
/// @{

/// A `Kokkos::View` whose data moves to the kernel or the host code that uses it.
///
/// It has the template parameters, constructors, members and default layout of `Kokkos::View`. Its
/// memory space says only where the data starts. Where Kokkos would abort because the data is in
/// the wrong space, Wherry moves the data. Each use counts as a write, unless the elements are
/// const.
///
/// Calling data() on the host, or converting to a `Kokkos::View`, *pins* the View. A pinned View
/// stays in its own memory space from then on, so that pointers to it stay valid. A launch on
/// another space then copies it in and out each time. An unmanaged View is pinned from the start.
/// @tparam Data The data type, such as `double**`.
/// @tparam Properties The optional layout, space and memory traits, as in Kokkos. The layout is
///   `LayoutLeft`, `LayoutRight` or `LayoutStride`.
/// @par Example
/// @snippet kokkos_test.cpp kk
/// @snippet kokkos_test.cpp View
template <class Data, class... Properties>
class View : public Kokkos::ViewTraits<Data, Properties...> {
  using RealView = Kokkos::View<Data, Properties...>;

 public:
  /// @{

  /// The type that `Kokkos::View` has under this name.
  using traits = Kokkos::ViewTraits<Data, Properties...>;
  using array_layout = typename traits::array_layout;
  using device_type = typename traits::device_type;
  using memory_space = typename traits::memory_space;
  using memory_traits = typename traits::memory_traits;
  using value_type = typename traits::value_type;
  using pointer_type = value_type*;
  using element_type = value_type;
  using index_type = std::size_t;
  /// @}

 private:
  using Element = std::remove_const_t<value_type>;
  using Mapping = detail::Mapping<Data, array_layout>;
  static constexpr int dimensions = detail::DataTraits<Data>::rank;
  static constexpr detail::Home home = detail::home_of<memory_space>;
  static constexpr bool writes = !std::is_const_v<value_type>;
  static constexpr bool is_scratch = detail::is_scratch_space<memory_space>;
  static constexpr bool host_reaches = home == detail::Home::host || home == detail::Home::both;
  static constexpr bool is_atomic_view = detail::is_atomic_trait<memory_traits>;
  static constexpr bool is_cached =
      home == detail::Home::device && !writes && !is_atomic_view &&
      memory_traits::is_random_access && std::is_arithmetic_v<Element> &&
      sizeof(std::conditional_t<std::is_arithmetic_v<Element>, Element, char>) >= 4;
  using AtomicElement = Kokkos::View<value_type, Kokkos::AnonymousSpace,
                                     Kokkos::MemoryTraits<Kokkos::Unmanaged | Kokkos::Atomic>>;

  static_assert(detail::order_of<array_layout> != detail::Order::any ||
                    std::is_same_v<array_layout, Kokkos::LayoutStride>,
                "wherry: the layout of a View is LayoutLeft, LayoutRight or LayoutStride");

  template <class Text>
  static constexpr bool is_label = std::is_convertible_v<const Text&, std::string> &&
                                   (std::is_array_v<Text> ||
                                    !std::is_convertible_v<const Text&, pointer_type>);
  template <class How>
  static constexpr bool allocates = is_label<How> || detail::compat::is_view_properties<How>;
  template <class... Extent>
  static constexpr bool are_extents = (std::is_convertible_v<const Extent&, std::size_t> && ...);

 public:
  /// The type that indexing returns.
  using reference_type = typename std::conditional_t<
      is_atomic_view, std::invoke_result<const AtomicElement&>,
      std::enable_if<true, std::conditional_t<is_cached, Element, value_type&>>>::type;
  /// @{

  /// The View type that `Kokkos::View` has under this name, as a wherry::kokkos::View.
  using const_type =
      View<typename traits::const_data_type, array_layout, device_type, memory_traits>;
  using non_const_type =
      View<typename traits::non_const_data_type, array_layout, device_type, memory_traits>;
  using type = View<Data, array_layout, device_type, memory_traits>;
  using array_type = type;
  using host_mirror_type = detail::Renamed<typename detail::HostMirrorOf<RealView>::type>;
  using HostMirror = host_mirror_type;
  using uniform_type = detail::Renamed<typename RealView::uniform_type>;
  using uniform_const_type = detail::Renamed<typename RealView::uniform_const_type>;
  using uniform_runtime_type = detail::Renamed<typename RealView::uniform_runtime_type>;
  using uniform_runtime_const_type = detail::Renamed<typename RealView::uniform_runtime_const_type>;
  using uniform_nomemspace_type = detail::Renamed<typename RealView::uniform_nomemspace_type>;
  using uniform_const_nomemspace_type =
      detail::Renamed<typename RealView::uniform_const_nomemspace_type>;
  using uniform_runtime_nomemspace_type =
      detail::Renamed<typename RealView::uniform_runtime_nomemspace_type>;
  using uniform_runtime_const_nomemspace_type =
      detail::Renamed<typename RealView::uniform_runtime_const_nomemspace_type>;
  /// @}

  /// The number of dimensions. Both `rank` and `rank()` work.
  static constexpr detail::Constant<dimensions> rank{};
  /// The number of dimensions whose extent is set at run time.
  static constexpr detail::Constant<detail::DataTraits<Data>::dynamic_rank> rank_dynamic{};
  /// The number of dimensions, under its name in Kokkos 3.
  static constexpr unsigned Rank = dimensions;
  /// Whether indexing returns a reference.
  static constexpr bool reference_type_is_lvalue_reference = std::is_reference_v<reference_type>;

  /// Makes a View with no data.
  KOKKOS_FUNCTION View() : mapping_(Mapping::packed()) {
    WHERRY_ON_HOST((if (!is_scratch && may_be_unbound())++ detail::empty_views_made;))
  }

  /// Allocates a View.
  /// @param how A label, or the result of `view_alloc`.
  /// @param extents One integer for each `*` in `Data`.
  /// @throws OutOfMemory if there is no room.
  /// @throws Error if it is called inside a kernel, or if the elements hold wherry::kokkos::View
  ///   objects and the memory space is a GPU's.
  template <class How, class... Extent,
            std::enable_if_t<allocates<How> && are_extents<Extent...>, int> = 0>
  explicit View(const How& how, Extent... extents) : mapping_(Mapping::packed(extents...)) {
    static_assert(detail::order_of<array_layout> != detail::Order::any || dimensions == 0,
                  "wherry: a View with LayoutStride is made from a layout, and not from extents");
    allocate(how);
  }
  /// Allocates a View with the extents and strides of `layout`. It is otherwise as above.
  template <class How, std::enable_if_t<allocates<How>, int> = 0>
  explicit View(const How& how, const array_layout& layout) : mapping_(Mapping::of_layout(layout)) {
    allocate(how);
  }

  /// Makes a View of existing memory, which it does not own.
  /// @param data A pointer into the View's own memory space.
  /// @param extents One integer for each `*` in `Data`.
  template <
      class Pointer, class... Extent,
      std::enable_if_t<std::is_convertible_v<Pointer, pointer_type> &&
                           !is_label<std::remove_reference_t<Pointer>> && are_extents<Extent...>,
                       int> = 0>
  // NOLINTNEXTLINE(bugprone-forwarding-reference-overload)
  KOKKOS_FUNCTION explicit View(Pointer&& data, Extent... extents)
      : mapping_(Mapping::packed(extents...)) {
    borrow(data, kind());
  }
  /// Makes a View that has extents but no data.
  template <class... Extent, std::enable_if_t<are_extents<Extent...>, int> = 0>
  KOKKOS_FUNCTION explicit View(std::nullptr_t /*data*/, Extent... extents)
      : mapping_(Mapping::packed(extents...)) {}
  /// Makes a View of existing memory, with the extents and strides of `layout`.
  KOKKOS_FUNCTION explicit View(pointer_type data, const array_layout& layout)
      : View(RealView(data, layout)) {}

  /// @{

  /// Makes a View in the scratch memory of a team or a thread.
  template <class Exec, class... Extent, std::enable_if_t<are_extents<Extent...>, int> = 0>
  KOKKOS_FUNCTION explicit View(const Kokkos::ScratchMemorySpace<Exec>& scratch, Extent... extents)
      : mapping_(Mapping::packed(extents...)) {
    take_scratch(scratch);
  }
  template <class Exec>
  KOKKOS_FUNCTION explicit View(const Kokkos::ScratchMemorySpace<Exec>& scratch,
                                const array_layout& layout)
      : mapping_(Mapping::of_layout(layout)) {
    take_scratch(scratch);
  }
  /// @}
  /// Returns the bytes of scratch memory that a View with these extents needs.
  WHERRY_AS_CALLED
  template <class... Extent>
  KOKKOS_FUNCTION static std::size_t shmem_size(Extent... extents) {
    return RealView::shmem_size(extents...);
  }
  /// Returns the bytes that an allocation with these extents needs.
  template <class... Extent>
  KOKKOS_FUNCTION static constexpr std::size_t required_allocation_size(Extent... extents) {
    return RealView::required_allocation_size(extents...);
  }

  /// Makes a View that shares the data of `other`.
  KOKKOS_FORCEINLINE_FUNCTION View(const View& other)
      : handle_(other.handle_), mapping_(other.mapping_) {
    report_copy();
  }

  /// Shares the data of a View of a compatible type, by the rules of `Kokkos::View`.
  /// @throws ShapeError if this type cannot hold its extents or strides. A GPU kernel aborts
  ///   instead.
  template <class OtherData, class... Others,
            std::enable_if_t<
                detail::takes_data_of<traits, Kokkos::ViewTraits<OtherData, Others...>>, int> = 0>
  KOKKOS_FORCEINLINE_FUNCTION View(const View<OtherData, Others...>& other)
      : handle_(other.handle_), mapping_(Mapping::of(other.mapping_)) {
    check_conversion<View<OtherData, Others...>>();
    report_copy();
  }

  /// Shares the memory of a `Kokkos::View`. The new View is pinned.
  template <class OtherData, class... Others,
            std::enable_if_t<
                detail::takes_data_of<traits, Kokkos::ViewTraits<OtherData, Others...>>, int> = 0>
  KOKKOS_FUNCTION View(const Kokkos::View<OtherData, Others...>& real)
      : mapping_(Mapping::of(real)) {
    handle_.data = const_cast<Element*>(real.data());
    check_conversion<View<OtherData, Others...>>();
    borrow(real.data(), View<OtherData, Others...>::kind(), &real);
  }

  /// @{

  /// Makes a subview of `whole`, from an index, a pair or `ALL` for each dimension.
  template <class OtherData, class... Others, class First, class... Rest>
  KOKKOS_FORCEINLINE_FUNCTION View(const View<OtherData, Others...>& whole, First first,
                                   Rest... rest)
      : handle_(whole.handle_) {
    using Part =
        detail::Renamed<detail::RealSubview<Kokkos::View<OtherData, Others...>, First, Rest...>>;
    static_assert(detail::takes_data_of<traits, typename Part::traits>,
                  "wherry: a subview has its View's elements, and a dimension for each range");
    const std::int64_t bytes =
        detail::cut(mapping_, whole.mapping_, first, rest...) * std::int64_t{sizeof(Element)};
    handle_.offset = detail::Length{static_cast<std::int64_t>(handle_.offset) + bytes};
    // Unbound, a device's View has no address.
    if (host_reaches || handle_.source == nullptr || handle_.data != nullptr)
      handle_.data = static_cast<char*>(handle_.data) + bytes;
    // `emulated` checks the indices of whole Views only.
    WHERRY_ON_HOST(
        (if (handle_.source != nullptr && handle_.source->is_checker()) handle_.source = nullptr;))
    check_conversion<Part>();
    report_copy();
  }
  template <class OtherData, class... Others, class First, class... Rest>
  KOKKOS_FUNCTION View(const Kokkos::View<OtherData, Others...>& whole, First first, Rest... rest)
      : View(Kokkos::subview(whole, first, rest...)) {}
  /// @}

  /// Makes this View share the data of `other`.
  KOKKOS_FUNCTION View& operator=(const View& other) {
    if (this == &other) return *this;
    report_end();
    handle_ = other.handle_;
    mapping_ = other.mapping_;
    report_copy();
    return *this;
  }

  /// @cond
  KOKKOS_FORCEINLINE_FUNCTION ~View() { report_end(); }
  /// @endcond

  /// Converts to a `Kokkos::View`, which keeps the memory alive. This pins the View.
  template <class OtherData, class... Others,
            std::enable_if_t<
                detail::takes_data_of<Kokkos::ViewTraits<OtherData, Others...>, traits>, int> = 0>
  KOKKOS_FUNCTION operator Kokkos::View<OtherData, Others...>() const {
    RealView unowned = real_view_at(data());
    WHERRY_ON_HOST((if constexpr (!is_scratch && !memory_traits::is_unmanaged) {
      if (const void* tracker =
              handle_.source != nullptr ? detail::tracker_of_view(handle_) : nullptr)
        return detail::compat::sharing(*static_cast<const detail::compat::Tracker*>(tracker),
                                       unowned, 0);
    }))
    return unowned;
  }

  /// Returns the element at the given indices.
  ///
  /// On the host, it first brings the whole allocation up to date there.
  /// @param index One integer for each dimension.
  /// @throws AccessError if host code indexes a View that is pinned in GPU memory. For a View in a
  ///   host memory space, an error ends the program with its message instead.
  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION reference_type operator()(Index... index) const {
    static_assert(sizeof...(Index) == dimensions,
                  "wherry: a View takes one index for each of its dimensions");
    static_assert(!(std::is_floating_point_v<Index> || ...), "wherry: an index must be an integer");
    value_type* const element = address_of(static_cast<std::int64_t>(index)...);
    if constexpr (is_atomic_view) {
      return AtomicElement(element)();
    } else if constexpr (is_cached) {
      return WHERRY_READ_ONLY_LOAD(element);
    } else {
      return *element;
    }
  }
  /// Returns the element at `index` of a one-dimensional View.
  template <class Index>
  KOKKOS_FORCEINLINE_FUNCTION reference_type operator[](Index index) const {
    return (*this)(index);
  }
  /// Returns the element at the given indices, and ignores those beyond the rank.
  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION reference_type access(Index... index) const {
    const std::int64_t all[] = {static_cast<std::int64_t>(index)..., 0};
    return at(all, std::make_index_sequence<dimensions>{});
  }

  /// Returns a pointer to the first element. Outside a kernel, this pins the View.
  KOKKOS_FORCEINLINE_FUNCTION pointer_type data() const {
    WHERRY_ON_HOST((if (may_be_unbound() && handle_.source != nullptr) {
      return static_cast<pointer_type>(detail::pin_view(handle_, demand()));
    }))
    return static_cast<pointer_type>(handle_.data);
  }
  /// Makes this a View of the memory at `data`, with the same extents.
  KOKKOS_FUNCTION void assign_data(pointer_type data) { *this = View(real_view_at(data)); }

  /// @{

  /// Returns the extent of dimension `d`.
  template <class Dimension>
  KOKKOS_FORCEINLINE_FUNCTION std::size_t extent(Dimension d) const {
    return static_cast<std::size_t>(mapping_.extent(static_cast<std::size_t>(d)));
  }
  template <class Dimension>
  KOKKOS_FORCEINLINE_FUNCTION int extent_int(Dimension d) const {
    return static_cast<int>(extent(d));
  }
  /// @}
  /// Returns the extent that `Data` states for dimension `d`, or 0 if it is set at run time.
  KOKKOS_FUNCTION static constexpr std::size_t static_extent(unsigned d) noexcept {
    return RealView::static_extent(d);
  }
  /// Returns the number of elements.
  KOKKOS_FORCEINLINE_FUNCTION std::size_t size() const {
    return static_cast<std::size_t>(mapping_.size());
  }

  /// Returns the stride of dimension `d`, in elements.
  template <class Dimension, std::enable_if_t<!std::is_pointer_v<Dimension>, int> = 0>
  KOKKOS_FORCEINLINE_FUNCTION std::size_t stride(Dimension d) const {
    return static_cast<std::size_t>(mapping_.stride(static_cast<std::size_t>(d)));
  }
  /// Writes the stride of each dimension to `strides`, followed by the span.
  template <class Integer>
  KOKKOS_FUNCTION void stride(Integer* strides) const {
    for (int d = 0; d < dimensions; ++d) strides[d] = static_cast<Integer>(stride(d));
    strides[dimensions] = static_cast<Integer>(span());
  }
  /// @{

  /// Returns the stride of the dimension in its name.
  KOKKOS_FUNCTION std::size_t stride_0() const { return stride(0); }
  KOKKOS_FUNCTION std::size_t stride_1() const { return stride(1); }
  KOKKOS_FUNCTION std::size_t stride_2() const { return stride(2); }
  KOKKOS_FUNCTION std::size_t stride_3() const { return stride(3); }
  KOKKOS_FUNCTION std::size_t stride_4() const { return stride(4); }
  KOKKOS_FUNCTION std::size_t stride_5() const { return stride(5); }
  KOKKOS_FUNCTION std::size_t stride_6() const { return stride(6); }
  KOKKOS_FUNCTION std::size_t stride_7() const { return stride(7); }
  /// @}
  /// Returns the number of elements that the View's memory spans, including any gaps.
  KOKKOS_FUNCTION std::size_t span() const { return real_view_at(nullptr).span(); }
  /// Returns whether the elements have no gaps between them.
  KOKKOS_FUNCTION bool span_is_contiguous() const {
    return real_view_at(nullptr).span_is_contiguous();
  }
  /// Returns the layout object, which holds the extents.
  KOKKOS_FUNCTION array_layout layout() const { return real_view_at(nullptr).layout(); }

  /// Returns whether the View has data. This does not pin it.
  KOKKOS_FUNCTION bool is_allocated() const {
    return handle_.source != nullptr || handle_.data != nullptr;
  }
  /// Returns the label.
  std::string label() const { return handle_.source != nullptr ? handle_.source->label() : ""; }
  /// Returns the number of Views that share the allocation.
  KOKKOS_FUNCTION int use_count() const {
    WHERRY_ON_HOST((if (handle_.source != nullptr) return detail::use_count_of_view(handle_);))
    return 0;
  }

  /// Returns whether both Views have the same element type, layout, memory space, data and extents.
  template <class OtherData, class... Others>
  KOKKOS_FUNCTION bool operator==(const View<OtherData, Others...>& other) const {
    using Other = View<OtherData, Others...>;
    bool is_same = std::is_same_v<value_type, typename Other::value_type> &&
                   std::is_same_v<array_layout, typename Other::array_layout> &&
                   std::is_same_v<memory_space, typename Other::memory_space> &&
                   dimensions == Other::dimensions && identity() == other.identity();
    for (int d = 0; d < dimensions; ++d) is_same = is_same && extent(d) == other.extent(d);
    return is_same;
  }
  /// Returns the opposite of `==`.
  template <class OtherData, class... Others>
  KOKKOS_FUNCTION bool operator!=(const View<OtherData, Others...>& other) const {
    return !(*this == other);
  }
  /// Compares a `Kokkos::View` with this kind of View, by the same rule.
  template <class OtherData, class... Others>
  KOKKOS_FUNCTION friend bool operator==(const Kokkos::View<OtherData, Others...>& real,
                                         const View& view) {
    return view == View<OtherData, Others...>(real);
  }

 private:
  template <class, class...>
  friend class View;
  friend struct detail::ViewAccess;

  static const detail::Demand& demand() {
    static constexpr detail::Demand value{writes ? Access::inout : Access::in,
                                          detail::Order::any,
                                          dimensions,
                                          sizeof(Element),
                                          alignof(Element),
                                          false,
                                          false,
                                          nullptr,
                                          &detail::signature_with<Data>,
                                          nullptr,
                                          home};
    return value;
  }

  KOKKOS_FUNCTION static constexpr detail::ViewKind kind() {
    constexpr bool is_default =
        detail::has_device ? home == detail::Home::device : !detail::names_memory_space<View>;
    return {detail::MemorySpaceTraits<memory_space>::memory, is_default && !detail::single_space};
  }

  /// False in a kernel that has been told that no View in host memory needs a test.
  [[gnu::always_inline]] static bool may_be_unbound() {
    return !is_scratch && !(host_reaches && detail::is_known(detail::opaque_zero_for_views));
  }

  template <class How>
  void allocate(const How& how) {
    if constexpr (is_label<How>) {
      allocate_with(Kokkos::view_alloc(std::string(how)));
    } else if constexpr (How::has_pointer) {
      *this = RealView(how, mapping_.layout());
    } else {
      allocate_with(how);
    }
  }

  template <class Options>
  void allocate_with(const Options& options) {
    static_assert(!memory_traits::is_unmanaged && home != detail::Home::unknown,
                  "wherry: a View that allocates is managed, and has a memory space");
    const auto by_kokkos = [&](const auto& given) {
      using Owner = Kokkos::View<typename traits::non_const_data_type, Properties...>;
      const Owner owner(given, mapping_.layout());
      mapping_ = Mapping::of(owner);
      borrow(owner.data(), {kind().memory, true}, &owner);
    };
    const std::string label = detail::compat::label_among(options);
    if constexpr (home == detail::Home::both || !detail::moves_as_bytes<Element>) {
      if (home == detail::Home::device && detail::holds_views<Element>())
        detail::refuse_views_in_device_memory(label);
      if constexpr (host_reaches && Options::initialize && !detail::moves_as_bytes<Element>) {
        if (detail::holds_views<Element>())
          return by_kokkos(detail::compat::sequential_allocation(label));
      }
      by_kokkos(options);
    } else {
      detail::Construct construct = nullptr;
      if constexpr (Options::initialize && !std::is_trivially_default_constructible_v<Element>) {
        construct = [](void* room) { ::new (room) Element(); };
        if (detail::points_into_itself(construct, sizeof(Element), alignof(Element)))
          return by_kokkos(options);
      }
      handle_ = detail::allocate_view(label, mapping_.region(sizeof(Element)), kind(),
                                      Options::initialize, construct);
      // Such a build has no kernel that could fetch a View which it reaches through `this`.
      if constexpr (detail::single_space && !detail::has_device) data();
    }
  }

  template <class Owner = void>
  KOKKOS_FORCEINLINE_FUNCTION void borrow(pointer_type data,
                                          [[maybe_unused]] detail::ViewKind given,
                                          [[maybe_unused]] const Owner* owner = nullptr) {
    handle_.data = const_cast<Element*>(data);
    WHERRY_ON_HOST((if (!is_scratch && !detail::is_known(detail::opaque_zero)) {
      const void* tracker = nullptr;
      if constexpr (!std::is_void_v<Owner>) tracker = &owner->impl_track();
      if (home == detail::Home::unknown) given.memory = detail::locate(data);
      given.holds_views = detail::holds_views<Element>();
      given.follows |= !detail::moves_as_bytes<Element>;  // so `emulated` does not copy them
      handle_ = detail::borrow_view(data, given, tracker);
      const detail::SourceRef first_share(handle_.source);
      report_copy();
    }))
  }

  template <class Scratch>
  KOKKOS_FORCEINLINE_FUNCTION void take_scratch(const Scratch& scratch) {
    using InScratch = Kokkos::View<Data, array_layout, Scratch, Kokkos::MemoryUnmanaged>;
    handle_.data = const_cast<Element*>(InScratch(scratch, mapping_.layout()).data());
  }

  template <class From>
  KOKKOS_FORCEINLINE_FUNCTION void check_conversion() const {
    using FromLayout = typename From::array_layout;
    using FromSpace = typename From::memory_space;
    constexpr bool is_strided = detail::order_of<array_layout> == detail::Order::any;
    constexpr bool was_strided = detail::order_of<FromLayout> == detail::Order::any;
    static_assert(
        dimensions < 2 || is_strided || was_strided || std::is_same_v<array_layout, FromLayout>,
        "wherry: a View cannot be assigned one in another layout, so use deep_copy");
    static_assert(
        home == detail::Home::unknown || From::home == detail::Home::unknown ||
            std::is_same_v<memory_space, FromSpace> ||
            (From::home == detail::Home::both && home != detail::Home::both),
        "wherry: a View cannot be assigned one in another memory space, so use deep_copy");
    if constexpr (std::size_t{decltype(From::rank_dynamic)::value} >
                      decltype(rank_dynamic)::value ||
                  (was_strided && !is_strided)) {
      const bool has_its_strides =
          was_strided && !is_strided ? mapping_.is_packed() : mapping_.has_stated_strides();
      if (is_allocated() && !(mapping_.has_stated_extents() && has_its_strides))
        refuse_conversion();
    }
  }

  KOKKOS_FUNCTION static void refuse_conversion() {
    WHERRY_ON_HOST((detail::refuse_view_conversion(demand());))
    Kokkos::abort("wherry: a View was assigned one whose extents or strides its type cannot hold");
  }

  KOKKOS_FUNCTION RealView real_view_at(pointer_type data) const {
    if constexpr (dimensions >= 2 && detail::order_of<array_layout> != detail::Order::any) {
      if (!mapping_.is_packed())
        return detail::padded_view<RealView>(data, mapping_,
                                             std::make_index_sequence<dimensions - 1>{});
    }
    return RealView(data, mapping_.layout());
  }

  template <std::size_t... d>
  KOKKOS_FORCEINLINE_FUNCTION reference_type at([[maybe_unused]] const std::int64_t* index,
                                                std::index_sequence<d...> /*dimensions*/) const {
    return (*this)(index[d]...);
  }

  /// On the host, all that it tests is the same for a whole loop, and its one call neither throws
  /// nor seems to write. So the compiler takes the test out of the loop, and can vectorise that.
  template <class... Index>
  KOKKOS_FORCEINLINE_FUNCTION value_type* address_of(Index... index) const {
    WHERRY_ON_HOST((if (may_be_unbound()) {
      const detail::OnHost where = detail::on_host(handle_, writes);
      value_type* element = static_cast<value_type*>(where.first) + mapping_.offset(index...);
      if (__builtin_expect(where.start == 0, 0))
        element = host_reaches ? reach_quietly(index...) : reach(index...);
      return element;
    }))
    if (detail::compat::is_device_pass && home == detail::Home::host && handle_.source != nullptr) {
      Kokkos::abort(
          "wherry: a kernel on the device indexed a host View that was not moved there. Launch it "
          "through wherry::kokkos, and name a mirror that it uses in a wherry::AccessScope.");
    }
    return static_cast<value_type*>(handle_.data) + mapping_.offset(index...);
  }

  template <class... Index>
  [[gnu::noinline]] value_type* reach(Index... index) const {
    const std::int64_t all[] = {index..., 0};
    const std::int64_t bytes = mapping_.offset(index...) * std::int64_t{sizeof(Element)};
    return static_cast<value_type*>(
        detail::reach_element(handle_, demand(), all, bytes, !host_reaches));
  }
  template <class... Index>
  [[gnu::noinline, gnu::pure]] value_type* reach_quietly(Index... index) const noexcept {
    return reach(index...);
  }

  KOKKOS_FUNCTION std::uintptr_t identity() const {
    WHERRY_ON_HOST((if (handle_.source != nullptr) return detail::identity_of_view(handle_);))
    return reinterpret_cast<std::uintptr_t>(handle_.data);
  }

  KOKKOS_FORCEINLINE_FUNCTION void report_copy() const {
    WHERRY_ON_HOST((if (handle_.source != nullptr)
                        detail::view_copied(handle_, mapping_.lengths(), demand());))
  }
  KOKKOS_FORCEINLINE_FUNCTION void report_end() const {
    WHERRY_ON_HOST((if (handle_.source != nullptr) detail::accessor_destroyed(handle_);))
  }

  detail::ViewHandle handle_;
  Mapping mapping_;
};

/// Tells whether `T` is a wherry::kokkos::View or a `Kokkos::View`.
/// @par Example
/// @snippet kokkos_test.cpp is_view
template <class T>
struct is_view : std::bool_constant<detail::is_view<std::remove_const_t<T>>> {};
/// The value of is_view for `T`.
template <class T>
inline constexpr bool is_view_v = is_view<T>::value;

/// Returns the number of dimensions of a View.
/// @par Example
/// @snippet kokkos_test.cpp subview
template <class Data, class... Properties>
KOKKOS_FUNCTION constexpr unsigned rank(const View<Data, Properties...>& /*view*/) {
  return View<Data, Properties...>::Rank;
}

/// The View type that subview() returns for a View of type `Whole` and arguments of types `Cuts`.
template <class Whole, class... Cuts>
using Subview = detail::Renamed<detail::RealSubview<detail::Real<Whole>, Cuts...>>;

/// Returns a View of a part of `whole`, which shares its data.
/// @param whole The whole View.
/// @param cuts An index, a pair or `ALL` for each dimension, as for `Kokkos::subview`.
/// @par Example
/// @snippet kokkos_test.cpp subview
template <class Data, class... Properties, class... Cuts>
KOKKOS_FORCEINLINE_FUNCTION Subview<View<Data, Properties...>, Cuts...> subview(
    const View<Data, Properties...>& whole, Cuts... cuts) {
  return Subview<View<Data, Properties...>, Cuts...>(whole, cuts...);
}

/// @}

}  // namespace wherry::kokkos
