#pragma once

#include <wherry/memory/accessors.hpp>
#include <wherry/memory/detail/snapshot.hpp>

namespace wherry {

/// @addtogroup accessors
/// @{

/// Returns a copy of a source's current values in a new host View.
/// @param from Any source, in any memory.
/// @param site The call site. Leave it out.
/// @return A `Kokkos::View` in `Kokkos::HostSpace`. It has `Kokkos::LayoutLeft` if the source's
///   type has, and `Kokkos::LayoutRight` otherwise.
/// @throws OutOfMemory if the host has no room for the copy.
/// @throws Error if it is called inside a kernel or in the body of a Graph.
/// @par Example
/// @snippet core_test.cpp get
template <class From>
auto get(const From& from, CallSite site = CallSite::here()) {
  using Traits = detail::RequiredSource<From>;
  using Layout = typename Traits::layout;
  using Snapshot = Kokkos::View<typename Traits::data_type, Layout, Kokkos::HostSpace>;

  const auto user = Label::of_call("get", site);
  detail::require_host_code(user);
  const detail::SourceRef source = Traits::open(from);
  // An Array may have been resized through a handle of another type.
  detail::require_extents(*source, detail::Shape<typename Traits::data_type, Layout>::stated);
  if (source->shape().size() == 0 &&
      detail::DataTraits<typename Traits::data_type>::dynamic_rank == 0)
    return Snapshot();
  Snapshot snapshot;
  for (bool has_room = false; !has_room;) {
    try {
      snapshot = Snapshot(
          Kokkos::view_alloc(Kokkos::WithoutInitializing, source->label() + "::snapshot"),
          detail::layout_like<Layout>(source->shape(), std::make_index_sequence<Traits::rank>{}));
      has_room = true;
    } catch (const std::exception&) {
      detail::make_room_for_snapshot(*source);
    }
  }
  detail::copy_to_host(detail::region_of(snapshot), *source, user);
  return snapshot;
}

/// Returns a copy of the row-major data at a pointer, in a new host View.
/// @param data A pointer to host or device memory.
/// @param first,rest The extents.
template <class T, class... Rest>
auto get(const T* data, FirstExtent first, Rest... rest) {
  return wherry::get(wherry::in(data, first.extent, rest...), first.site);
}

/// @}

}  // namespace wherry
