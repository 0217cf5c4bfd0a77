#pragma once

// `create_mirror`, `resize` and their relatives. The types and the cases in which they allocate are
// Kokkos's.

#include <wherry/kokkos/deep_copy.hpp>

namespace wherry {
namespace detail {

/// The View in `Where` that Kokkos's functions would give, or the host's for void.
template <class View, class Where>
struct MirrorIn {
  using type = kokkos::View<typename View::non_const_data_type, typename View::array_layout, Where>;
  static constexpr bool is_same =
      std::is_same_v<typename View::memory_space, typename Where::memory_space>;
};
template <class View>
struct MirrorIn<View, void> {
  using type = typename View::host_mirror_type;
  static constexpr bool is_same =
      std::is_same_v<typename View::memory_space, typename type::memory_space> &&
      std::is_same_v<typename View::data_type, typename type::data_type>;
};

using NoValues = std::decay_t<decltype(Kokkos::WithoutInitializing)>;

/// What the arguments before a View say: `WithoutInitializing`, a space, or a `view_alloc`.
template <class... Options>
struct AllocationOptions {
  using space = void;
  static constexpr bool initialize = true;
};
template <class First, class... Rest>
struct AllocationOptions<First, Rest...> {
  static auto space_of_first() {
    if constexpr (std::is_same_v<First, NoValues>) {
      return Found<typename AllocationOptions<Rest...>::space>{};
    } else if constexpr (compat::is_view_properties<First>) {
      return Found<
          std::conditional_t<First::has_memory_space, typename First::memory_space, void>>{};
    } else {
      return Found<First>{};
    }
  }
  using space = typename decltype(space_of_first())::type;
  static constexpr bool initialize = [] {
    if constexpr (compat::is_view_properties<First>) {
      return bool{First::initialize};
    } else {
      return !std::is_same_v<First, NoValues>;
    }
  }();
};

template <class T>
inline constexpr bool is_allocation_option =
    std::is_same_v<T, NoValues> || compat::is_view_properties<T>;

template <class View, bool initialize, class... Shape>
View allocated(const std::string& label, const Shape&... shape) {
  if constexpr (initialize) {
    return View(label, shape...);
  } else {
    return View(Kokkos::view_alloc(label, Kokkos::WithoutInitializing), shape...);
  }
}

template <bool may_be_itself, class Options, class View>
auto mirror_of(const View& view, const std::string& label = {}) {
  using Mirror = MirrorIn<View, typename Options::space>;
  if constexpr (may_be_itself && Mirror::is_same) {
    return std::conditional_t<std::is_void_v<typename Options::space>, typename Mirror::type, View>(
        view);
  } else {
    const auto mirror = allocated<typename Mirror::type, Options::initialize>(
        label.empty() ? view.label() + "_mirror" : label, ViewAccess::mapping(view).layout());
    mark_as_mirror(ViewAccess::handle(mirror));
    return mirror;
  }
}

template <class View, std::size_t... d>
void copy_common_part(const View& to, const View& from, std::index_sequence<d...> /*dimensions*/) {
  if (to.size() == 0 || from.size() == 0 || !from.is_allocated()) return;
  if constexpr (sizeof...(d) == 0) {
    kokkos::deep_copy(to, from, CallSite{});
  } else {
    using Part = kokkos::View<typename PointersTo<typename View::value_type, sizeof...(d)>::type,
                              Kokkos::LayoutStride, typename View::device_type>;
    const std::pair<std::size_t, std::size_t> ranges[] = {
        {0, std::min(to.extent(d), from.extent(d))}...};
    kokkos::deep_copy(Part(to, ranges[d]...), Part(from, ranges[d]...), CallSite{});
  }
}

template <bool keeps_values, bool initialize, class View, class... Shape>
void reshape_view(View& view, const Shape&... shape) {
  using Mapped = std::decay_t<decltype(ViewAccess::mapping(view))>;
  if (is_recording()) require_host_code(Label::of_call(keeps_values ? "resize" : "realloc"));
  Mapped wanted;
  if constexpr ((Kokkos::is_array_layout<Shape>::value || ...)) {
    wanted = Mapped::of_layout(shape...);
  } else {
    wanted = Mapped::packed(shape...);
  }
  bool is_same = view.is_allocated();
  for (unsigned d = 0; d != View::Rank; ++d)
    is_same &= wanted.extent(d) == ViewAccess::mapping(view).extent(d);
  if (is_same && keeps_values) return;
  if constexpr (!keeps_values && compat::realloc_keeps_its_memory &&
                moves_as_bytes<typename View::value_type>) {
    if (is_same && initialize) kokkos::deep_copy(view, typename View::value_type{}, CallSite{});
    if (is_same) return;
  }
  const std::string label = view.label();
  const bool is_mirror = is_mirror_view(ViewAccess::handle(view));
  note_replaced(ViewAccess::handle(view));
  if (!keeps_values) view = View();  // which may leave room for the new one
  const View fresh = allocated<View, initialize>(label, wanted.layout());
  if (is_mirror) mark_as_mirror(ViewAccess::handle(fresh));
  if constexpr (keeps_values) copy_common_part(fresh, view, std::make_index_sequence<View::Rank>{});
  view = fresh;
}

}  // namespace detail

namespace kokkos {

/// @addtogroup kokkos
/// @{

/// Returns a new host View with the extents and layout of `view`. It does not copy the values.
/// @param view The View to mirror.
/// @throws OutOfMemory if there is no room.
/// @par Example
/// @snippet kokkos_test.cpp create_mirror
template <class Data, class... Properties>
auto create_mirror(const View<Data, Properties...>& view) {
  return detail::mirror_of<false, detail::AllocationOptions<>>(view);
}
/// Returns a new mirror. The option is a space, `WithoutInitializing` or the result of
/// `view_alloc`.
template <class Option, class Data, class... Properties>
auto create_mirror(const Option& /*option*/, const View<Data, Properties...>& view) {
  return detail::mirror_of<false, detail::AllocationOptions<Option>>(view);
}
/// Returns a new mirror in the given space. The option is `WithoutInitializing`.
template <class Option, class Where, class Data, class... Properties>
auto create_mirror(const Option& /*option*/, const Where& /*space*/,
                   const View<Data, Properties...>& view) {
  return detail::mirror_of<false, detail::AllocationOptions<Option, Where>>(view);
}

/// Returns `view` itself if Kokkos would, and otherwise a new host mirror of it.
///
/// Kokkos returns the View itself if it is in host memory and its elements are not const. A new
/// mirror does not get the values.
/// @param view The View to mirror.
/// @throws OutOfMemory if there is no room.
/// @par Example
/// @snippet kokkos_test.cpp create_mirror_view
template <class Data, class... Properties>
auto create_mirror_view(const View<Data, Properties...>& view) {
  return detail::mirror_of<true, detail::AllocationOptions<>>(view);
}
/// Returns `view` or a new mirror. The option is a space, `WithoutInitializing` or the result of
/// `view_alloc`.
template <class Option, class Data, class... Properties>
auto create_mirror_view(const Option& /*option*/, const View<Data, Properties...>& view) {
  return detail::mirror_of<true, detail::AllocationOptions<Option>>(view);
}
/// Returns `view` or a new mirror in the given space. The option is `WithoutInitializing`.
template <class Option, class Where, class Data, class... Properties>
auto create_mirror_view(const Option& /*option*/, const Where& /*space*/,
                        const View<Data, Properties...>& view) {
  return detail::mirror_of<true, detail::AllocationOptions<Option, Where>>(view);
}

/// Returns `view` or a new, uninitialised mirror in `space`, with Kokkos 3's order of arguments.
template <class Where, class Data, class... Properties>
auto create_mirror_view(const Where& space, const View<Data, Properties...>& view,
                        std::decay_t<decltype(Kokkos::WithoutInitializing)> no_values) {
  return kokkos::create_mirror_view(no_values, space, view);
}

/// Returns a View with the values of `view` in the space that the first argument names.
///
/// That is `view` itself if it is already in that memory space, and otherwise a new copy. `label`
/// names the copy, and defaults to the label of `view`.
/// @throws OutOfMemory if there is no room.
/// @par Example
/// @snippet kokkos_test.cpp create_mirror_view_and_copy
template <class Where, class Data, class... Properties>
auto create_mirror_view_and_copy(const Where& /*space*/, const View<Data, Properties...>& view,
                                 const std::string& label = {}, CallSite site = CallSite::here()) {
  using Options = detail::AllocationOptions<detail::NoValues, Where>;
  const auto mirror = detail::mirror_of<true, Options>(view, label.empty() ? view.label() : label);
  if constexpr (detail::MirrorIn<View<Data, Properties...>, typename Options::space>::is_same) {
    wherry::fence();
  } else {
    kokkos::deep_copy(mirror, view, site);
  }
  return mirror;
}

/// Gives a View new extents, and keeps the value at each index that both shapes have.
///
/// As in Kokkos, other copies of the View keep the old allocation.
/// @param view The View to resize.
/// @param shape The new extents, or a layout.
/// @throws OutOfMemory if there is no room.
/// @throws Error if it is called in the body of a Graph.
/// @par Example
/// @snippet kokkos_test.cpp resize
template <class Data, class... Properties, class... Shape>
void resize(View<Data, Properties...>& view, const Shape&... shape) {
  detail::reshape_view<true, true>(view, shape...);
}
/// Resizes a View. The option is `WithoutInitializing` or the result of `view_alloc`.
template <class Option, class Data, class... Properties, class... Shape,
          std::enable_if_t<detail::is_allocation_option<Option>, int> = 0>
void resize(const Option& /*option*/, View<Data, Properties...>& view, const Shape&... shape) {
  detail::reshape_view<true, detail::AllocationOptions<Option>::initialize>(view, shape...);
}

/// Gives a View new extents, and discards its values.
///
/// The parameters and errors are those of resize().
/// @par Example
/// @snippet kokkos_test.cpp realloc
template <class Data, class... Properties, class... Shape>
void realloc(View<Data, Properties...>& view, const Shape&... shape) {
  detail::reshape_view<false, true>(view, shape...);
}
/// Reallocates a View. The option is `WithoutInitializing` or the result of `view_alloc`.
template <class Option, class Data, class... Properties, class... Shape,
          std::enable_if_t<detail::is_allocation_option<Option>, int> = 0>
void realloc(const Option& /*option*/, View<Data, Properties...>& view, const Shape&... shape) {
  detail::reshape_view<false, detail::AllocationOptions<Option>::initialize>(view, shape...);
}

/// @}

}  // namespace kokkos
}  // namespace wherry
