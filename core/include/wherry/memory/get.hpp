#pragma once

#include <wherry/memory/accessors.hpp>
#include <wherry/memory/detail/snapshot.hpp>

namespace wherry {

/// A snapshot of any source in a new host View: `LayoutLeft` if the source's type is, and
/// `LayoutRight` otherwise.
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

template <class T, class... Rest>
auto get(const T* data, FirstExtent first, Rest... rest) {
  return wherry::get(wherry::in(data, first.extent, rest...), first.site);
}

}  // namespace wherry
