#pragma once

// The compiled part of a `wherry::kokkos::View`.

#include <wherry/memory/detail/slot.hpp>

namespace wherry::detail {

/// Outside a launch its source is a `ViewAllocation`, and its data is right only if that is
/// borrowed or in host memory.
struct ViewHandle : Handle {
  Length offset{};  // in bytes, from the allocation's start
};

/// What a View's type, and the way that it was made, say of its memory.
struct ViewKind {
  Memory memory;
  bool follows;              // it belongs wherever the default space is
  bool holds_views = false;  // its elements have a `wherry::kokkos::View` inside
};

/// An element's default constructor.
using Construct = void (*)(void* room);

/// Whether such an element holds an address inside itself, and so cannot move.
bool points_into_itself(Construct construct, std::size_t size, std::size_t alignment);

/// The handle owns a share. Without a constructor the elements are zeros, or anything at all if
/// they are not initialised.
ViewHandle allocate_view(const std::string& label, const Region& shape, ViewKind kind,
                         bool is_initialized, Construct construct);

/// The same for memory that Kokkos's tracker keeps alive, if there is one. In a kernel the handle
/// has no source.
ViewHandle borrow_view(const void* data, ViewKind kind, const void* tracker);

[[noreturn]] void refuse_views_in_device_memory(const std::string& label);

/// As `accessor_copied`. A View that Kokkos is copying into a kernel of its own is pinned.
void view_copied(const ViewHandle& handle, Length* lengths, const Demand& demand);

/// The elements of a View that has a source, or null if that source stands for just them.
SourceRef part_of_view(const ViewHandle& handle, const Length* lengths, const Demand& demand);

/// The same as a share of its own, for any View.
SourceRef open_view(const ViewHandle& handle, const Length* lengths, const Demand& demand);

/// The View's first element in its own memory space, where the allocation stays from now on.
void* pin_view(const ViewHandle& handle, const Demand& demand);

/// For host memory that the program reaches through a pointer. If it is part of a View, as after
/// `&view(0)`, this pins that View.
void pin_view_around(const void* pointer);

/// Kokkos's tracker for a pinned View, or null.
const void* tracker_of_view(const ViewHandle& handle);

/// Equal for two Views that start at the same element.
std::uintptr_t identity_of_view(const ViewHandle& handle);

/// 0 for an unmanaged one.
int use_count_of_view(const ViewHandle& handle);

[[noreturn]] void refuse_view_conversion(const Demand& demand);

/// For a resize that gives the View new memory, which a `Graph` that holds it cannot follow.
void note_replaced(const ViewHandle& handle);

void mark_as_mirror(const ViewHandle& handle);
bool is_mirror_view(const ViewHandle& handle);

/// The element to use where `Source::host_starts` gives none. It lies so many bytes after the
/// View's first. Unless it `may_throw`, a kernel on `emulated` goes on and its launch throws.
void* reach_element(const ViewHandle& handle, const Demand& demand, const std::int64_t* index,
                    std::int64_t bytes, bool may_throw);

/// Where borrowed memory starts, so that each View's offset gives its whole address.
inline constexpr std::uintptr_t anywhere = 1;

/// Stands in for the source of a View that has none.
extern const Source* const always_on_host;

struct OnHost {
  std::uintptr_t start;  // 0 unless it is current
  void* first;  // derived from the same load, so that no processor reads an element before that
};

/// It has no branch, which would use up one of the few that a compiler takes out of a loop.
[[gnu::always_inline]] inline OnHost on_host(const ViewHandle& handle, bool writes) {
  const auto number = [](const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); };
  const std::uintptr_t is_bound = -std::uintptr_t{handle.source == nullptr};
  const std::uintptr_t offset = (static_cast<std::uintptr_t>(handle.offset) & ~is_bound) |
                                ((number(handle.data) - anywhere) & is_bound);
  // NOLINTBEGIN(performance-no-int-to-ptr)
  const auto* const source =
      reinterpret_cast<const Source*>(number(handle.source) | (number(always_on_host) & is_bound));
  const auto start = static_cast<std::uintptr_t>(source->host_starts[writes ? 1 : 0]);
  return {start, reinterpret_cast<void*>(start + offset)};
  // NOLINTEND(performance-no-int-to-ptr)
}

/// Whether every View whose memory space is the host's is current there, and only there.
bool are_host_views_at_home();

}  // namespace wherry::detail
