#pragma once

#include <wherry/diagnostics/error.hpp>
#include <wherry/kokkos/mirrors.hpp>

namespace wherry {
namespace detail {

/// Which half of a DualView was modified last. Its copies share that, and a device never asks.
class ModifiedFlags {
 public:
  ModifiedFlags() = default;
  KOKKOS_FUNCTION ModifiedFlags(const ModifiedFlags& other) : shared_(other.shared_) {
    WHERRY_ON_HOST((if (shared_ != nullptr) shared_->add_owner();))
  }
  KOKKOS_FUNCTION ModifiedFlags& operator=(ModifiedFlags other) {
    Shared* const old = shared_;
    shared_ = other.shared_;
    other.shared_ = old;
    return *this;
  }
  KOKKOS_FUNCTION ~ModifiedFlags() {
    WHERRY_ON_HOST((if (shared_ != nullptr) shared_->drop_owner();))
  }

  enum class Half { neither, host, device };

  Half newer() const { return shared_ != nullptr ? shared_->newer : Half::neither; }
  void set(Half half) const {
    if (shared_ != nullptr) shared_->newer = half;
  }
  void allocate() {
    if (shared_ == nullptr) shared_ = new Shared;
  }

 private:
  struct Shared final : Source {
    Shared() : Source(Region{}, "the flags of a DualView") {}
    Half newer = Half::neither;
  };
  Shared* shared_ = nullptr;
};

}  // namespace detail

namespace kokkos {

/// A `Kokkos::DualView` whose two halves are each a wherry::kokkos::View.
///
/// The template parameters and members are those of `Kokkos::DualView`. You still call `modify` and
/// `sync` to copy between the halves, and a Graph can record those calls.
/// @ingroup kokkos
/// @par Example
/// @snippet kokkos_test.cpp DualView
template <class Data, class... Properties>
class DualView : public Kokkos::ViewTraits<Data, Properties...> {
  using Half = detail::ModifiedFlags::Half;

  template <class Like, class Items, unsigned memory>
  using Variant = View<Items, typename Like::array_layout, typename Like::device_type,
                       Kokkos::MemoryTraits<memory>>;

 public:
  /// Kokkos's traits for these template arguments.
  using traits = Kokkos::ViewTraits<Data, Properties...>;
  /// @{

  /// The View type that `Kokkos::DualView` has under this name, as a wherry::kokkos::View.
  using t_dev = View<Data, Properties...>;
  using t_host = typename t_dev::host_mirror_type;
  using t_dev_const = View<typename traits::const_data_type, Properties...>;
  using t_host_const = typename t_dev_const::host_mirror_type;
  using t_dev_const_randomread =
      Variant<t_dev, typename traits::const_data_type, Kokkos::RandomAccess>;
  using t_host_const_randomread = typename t_dev_const_randomread::host_mirror_type;
  using t_dev_um = Variant<t_dev, Data, Kokkos::Unmanaged>;
  using t_host_um = Variant<t_host, typename t_host::data_type, Kokkos::Unmanaged>;
  using t_dev_const_um = Variant<t_dev, typename traits::const_data_type, Kokkos::Unmanaged>;
  using t_host_const_um = Variant<t_host, typename traits::const_data_type, Kokkos::Unmanaged>;
  using t_dev_const_randomread_um =
      Variant<t_host, typename traits::const_data_type, Kokkos::Unmanaged | Kokkos::RandomAccess>;
  using t_host_const_randomread_um = typename t_dev_const_randomread_um::host_mirror_type;
  /// @}

  t_dev d_view;   ///< The device half.
  t_host h_view;  ///< The host half.

  /// Makes a DualView with no data.
  DualView() = default;

  /// Allocates both halves.
  /// @param how A label, or the result of `view_alloc`.
  /// @param extents The extents or a layout, as for a View.
  /// @throws OutOfMemory if there is no room.
  template <class How, class... Extent,
            std::enable_if_t<std::is_convertible_v<const How&, std::string> ||
                                 detail::compat::is_view_properties<How>,
                             int> = 0>
  DualView(const How& how, const Extent&... extents)
      : d_view(how, extents...), h_view(kokkos::create_mirror_view(d_view)) {
    flags_.allocate();
  }

  /// Shares the data and the modified flags of a DualView of a compatible type.
  template <class OtherData, class... Others>
  DualView(const DualView<OtherData, Others...>& other)
      : d_view(other.d_view), h_view(other.h_view), flags_(other.flags_) {}

  /// Makes a subview of `whole`, from an index, a pair or `ALL` for each dimension.
  template <class OtherData, class... Others, class First, class... Rest>
  DualView(const DualView<OtherData, Others...>& whole, const First& first, const Rest&... rest)
      : d_view(whole.d_view, first, rest...),
        h_view(whole.h_view, first, rest...),
        flags_(whole.flags_) {}

  /// Makes a DualView of two existing Views, which must hold the same values.
  /// @throws ShapeError if their extents differ.
  DualView(const t_dev& device, const t_host& host) : d_view(device), h_view(host) {
    detail::require_same_shape(Label::of_call("a DualView"),
                               *detail::SourceTraits<t_dev>::open(device),
                               *detail::SourceTraits<t_host>::open(host));
    if constexpr (!is_one_view) detail::mark_as_mirror(detail::ViewAccess::handle(h_view));
    flags_.allocate();
  }

  /// Returns the half for `Where`, which is an execution space, a memory space or a device type.
  template <class Where>
  KOKKOS_FUNCTION const auto& view() const {
    if constexpr (is_device<Where>) {
      return d_view;
    } else {
      return h_view;
    }
  }
  /// Returns the device half.
  KOKKOS_FUNCTION const t_dev& view_device() const { return d_view; }
  /// Returns the host half.
  KOKKOS_FUNCTION const t_host& view_host() const { return h_view; }

  /// Copies the host half to the device half, if the host half is marked as modified.
  /// @param exec An optional execution space instance for the copy.
  /// @throws AccessError if a copy is needed and the elements are const.
  template <class... Exec>
  void sync_device(const Exec&... exec) {
    sync_half(Half::host, d_view, h_view, exec...);
  }
  /// Copies the device half to the host half, if the device half is marked as modified.
  /// @param exec An optional execution space instance for the copy.
  /// @throws AccessError if a copy is needed and the elements are const.
  template <class... Exec>
  void sync_host(const Exec&... exec) {
    sync_half(Half::device, h_view, d_view, exec...);
  }
  /// Calls sync_device() or sync_host(), whichever updates the half for `Where`.
  template <class Where, class... Exec>
  void sync(const Exec&... exec) {
    is_device<Where> ? sync_device(exec...) : sync_host(exec...);
    if constexpr (std::is_same_v<typename t_dev::memory_space, typename t_host::memory_space>)
      wherry::fence();
  }

  /// @{

  /// Returns whether that half is out of date, because the other is marked as modified.
  /// @throws Error if it is called in the body of a Graph.
  bool need_sync_device() const { return is_newer(Half::host); }
  bool need_sync_host() const { return is_newer(Half::device); }
  template <class Where>
  bool need_sync() const {
    return is_device<Where> ? need_sync_device() : need_sync_host();
  }
  /// @}

  /// @{

  /// Marks that half as modified.
  void modify_device() { set_newer(Half::device); }
  void modify_host() { set_newer(Half::host); }
  template <class Where>
  void modify() {
    is_device<Where> ? modify_device() : modify_host();
  }
  /// @}
  /// Marks neither half as modified.
  void clear_sync_state() { set_newer(Half::neither); }

  /// Gives the DualView new extents, and discards its values.
  /// @param shape The extents, after an optional `WithoutInitializing` or result of `view_alloc`.
  template <class... Shape>
  void realloc(const Shape&... shape) {
    reshape<false>(shape...);
  }
  /// Gives the DualView new extents, and keeps the value at each index that both shapes have.
  /// @param shape The extents, after an optional `WithoutInitializing` or result of `view_alloc`.
  template <class... Shape>
  void resize(const Shape&... shape) {
    reshape<true>(shape...);
  }

  /// Returns whether both halves are allocated.
  KOKKOS_FUNCTION bool is_allocated() const {
    return d_view.is_allocated() && h_view.is_allocated();
  }
  /// @{

  /// Gives the same answer as this function of the device half.
  KOKKOS_FUNCTION std::size_t span() const { return d_view.span(); }
  KOKKOS_FUNCTION bool span_is_contiguous() const { return d_view.span_is_contiguous(); }
  template <class Integer>
  void stride(Integer* strides) const {
    d_view.stride(strides);
  }
  template <class Dimension>
  KOKKOS_FUNCTION std::size_t extent(Dimension d) const {
    return d_view.extent(d);
  }
  template <class Dimension>
  KOKKOS_FUNCTION int extent_int(Dimension d) const {
    return d_view.extent_int(d);
  }
  /// @}

 private:
  template <class, class...>
  friend class DualView;

  static constexpr bool is_one_view =
      std::is_same_v<typename t_dev::device_type, typename t_host::device_type>;

  /// For an execution space, a memory space or a device.
  template <class Where>
  static constexpr bool is_device =
      std::is_same_v<typename Where::execution_space, typename t_dev::execution_space>;

  bool is_newer(Half half) const {
    if (detail::is_recording()) detail::require_host_code(Label::of_call("need_sync"));
    return flags_.newer() == half;
  }

  // A Graph has to go by the flags of each run, and not by those that it is recorded with.

  void set_newer(Half half) {
    if (is_one_view || !detail::is_recording())
      return flags_.set(is_one_view ? Half::neither : half);
    detail::record(Label::of_call("a DualView's modify"),
                   [self = *this, half](const Label& /*as*/) { DualView(self).set_newer(half); });
  }

  template <class To, class From, class... Exec>
  void sync_half(Half newer, [[maybe_unused]] const To& to, [[maybe_unused]] const From& from,
                 [[maybe_unused]] const Exec&... exec) {
    if (!is_one_view && detail::is_recording()) {
      return detail::record(Label::of_call("a DualView's sync"),
                            [self = *this, newer, to, from, exec...](const Label& /*as*/) {
                              DualView(self).sync_half(newer, to, from, exec...);
                            });
    }
    if (flags_.newer() != newer) return;
    if constexpr (std::is_const_v<typename traits::value_type>) {
      throw AccessError("the DualView of \"" + d_view.label() +
                        "\" has const elements, so it cannot sync.");
    } else {
      kokkos::deep_copy(exec..., to, from, CallSite{});
      clear_sync_state();
    }
  }

  template <bool keeps_values, class First = std::size_t, class... Rest>
  void reshape(const First& first = 0, const Rest&... rest) {
    if constexpr (detail::is_allocation_option<First>) {
      reshape<keeps_values>(rest...);
    } else {
      flags_.allocate();
      constexpr bool has_two_halves =
          !std::is_same_v<typename t_dev::memory_space, typename t_host::memory_space>;
      const t_dev before = d_view;
      const bool keeps_host = keeps_values && has_two_halves && need_sync_device();
      if (keeps_host) kokkos::resize(h_view, first, rest...);
      if (keeps_values && !keeps_host) {
        kokkos::resize(d_view, first, rest...);
      } else {
        kokkos::realloc(d_view, first, rest...);
      }
      const bool is_same = detail::compat::realloc_keeps_its_memory && d_view == before;
      if (keeps_host || (keeps_values && is_same)) return;
      if (is_same && has_two_halves) kokkos::realloc(h_view, first, rest...);
      if (!is_same) h_view = kokkos::create_mirror_view(d_view);
      const bool is_marked = keeps_values && (!is_one_view || detail::compat::resize_always_marks);
      flags_.set(is_marked ? Half::device : Half::neither);
    }
  }

  detail::ModifiedFlags flags_;
};

}  // namespace kokkos

namespace detail {
template <class Data, class... Properties>
inline constexpr bool is_renamed<kokkos::DualView<Data, Properties...>> = true;

/// Tells either kind of DualView without the header of Kokkos's, and no class that derives from
/// one.
template <class T>
using IfDualView = std::enable_if_t<std::is_same_v<T, class T::DualView>, typename T::t_dev>;

template <class To, class From, class... Exec>
void copy_newer_half(To& to, const From& from, const Exec&... exec) {
  if (from.need_sync_device()) {
    kokkos::deep_copy(exec..., to.h_view, from.h_view, CallSite{});
    to.modify_host();
  } else {
    kokkos::deep_copy(exec..., to.d_view, from.d_view, CallSite{});
    to.modify_device();
  }
}

}  // namespace detail

namespace kokkos {

/// @addtogroup kokkos
/// @{

/// Tells whether `T` is a wherry::kokkos::DualView or a `Kokkos::DualView`.
/// @par Example
/// @snippet kokkos_test.cpp is_dual_view
template <class T>
struct is_dual_view
    : std::bool_constant<detail::is_valid<detail::IfDualView, std::remove_const_t<T>>> {};
/// The value of is_dual_view for `T`.
template <class T>
inline constexpr bool is_dual_view_v = is_dual_view<T>::value;

/// Returns a DualView of a part of `whole`, which shares its data and its modified flags.
template <class Data, class... Properties, class... Cuts>
auto subview(const DualView<Data, Properties...>& whole, Cuts... cuts) {
  using Part = Subview<View<Data, Properties...>, Cuts...>;
  return DualView<typename Part::data_type, typename Part::array_layout, typename Part::device_type,
                  typename Part::memory_traits>(whole, cuts...);
}

/// Copies the newer half of `from` to the same half of `to`, and marks that half as modified.
/// @throws ShapeError if the extents differ.
template <class Data, class... Properties, class OtherData, class... Others>
void deep_copy(DualView<Data, Properties...> to, const DualView<OtherData, Others...>& from) {
  detail::copy_newer_half(to, from);
}
/// Copies the newer half of a DualView, in order with the work on the instance `exec`.
template <class Exec, class Data, class... Properties, class OtherData, class... Others>
void deep_copy(const Exec& exec, DualView<Data, Properties...> to,
               const DualView<OtherData, Others...>& from) {
  detail::copy_newer_half(to, from, exec);
}

/// Resizes a DualView, as DualView::resize() does.
template <class Data, class... Properties, class... Shape>
void resize(DualView<Data, Properties...>& view, const Shape&... shape) {
  view.resize(shape...);
}
/// Resizes a DualView. The `option` is accepted as in Kokkos, and has no effect.
template <class Option, class Data, class... Properties, class... Shape>
void resize(const Option& option, DualView<Data, Properties...>& view, const Shape&... shape) {
  view.resize(option, shape...);
}
/// Reallocates a DualView, as DualView::realloc() does.
template <class Data, class... Properties, class... Shape>
void realloc(DualView<Data, Properties...>& view, const Shape&... shape) {
  view.realloc(shape...);
}
/// Reallocates a DualView. The `option` is accepted as in Kokkos, and has no effect.
template <class Option, class Data, class... Properties, class... Shape>
void realloc(const Option& option, DualView<Data, Properties...>& view, const Shape&... shape) {
  view.realloc(option, shape...);
}

/// @}

}  // namespace kokkos
}  // namespace wherry
