// How a `wherry::kokkos::View` is made, and what its handle tells.

#include <cstring>
#include <wherry/kokkos/detail/copies.hpp>

#include "base/text.hpp"
#include "device/backend.hpp"
#include "device/host_threads.hpp"
#include "device/runtime.hpp"
#include "kokkos/fill.hpp"
#include "kokkos/sides.hpp"
#include "tracking/sources/demand_text.hpp"
#include "tracking/sources/recorded_views.hpp"
#include "tracking/sources/view_allocation.hpp"
#include "transfer/copy.hpp"

namespace wherry::detail {
namespace {

/// One element, made in memory that was all zeros.
class SpareElement {
 public:
  SpareElement(Construct construct, std::size_t size) : room_(2 * size), start_(room_.data()) {
    std::size_t room = room_.size();
    std::align(size & (~size + 1), size, start_, room);
    construct(start_);
  }
  const std::byte* bytes() const { return static_cast<const std::byte*>(start_); }

 private:
  std::vector<std::byte> room_;
  void* start_;
};

/// Serves all unmanaged Views of one kind, and is never destroyed.
ViewAllocation& unmanaged(ViewKind kind) {
  constexpr int memories = static_cast<int>(Memory::device) + 1;
  static const auto all = [] {
    std::array<std::array<ViewAllocation*, 4>, memories> made{};
    for (int memory = 0; memory < memories; ++memory) {
      for (int flags = 0; flags < 4; ++flags) {
        made[memory][flags] = new ViewAllocation(
            "", {static_cast<Memory>(memory), flags % 2 == 1, flags / 2 == 1}, nullptr);
      }
    }
    return made;
  }();
  return *all[static_cast<int>(kind.memory)][(kind.follows ? 1 : 0) + (kind.holds_views ? 2 : 0)];
}

}  // namespace

bool points_into_itself(Construct construct, std::size_t size, std::size_t alignment) {
  if (size < sizeof(void*) || alignment < alignof(void*)) return false;
  const SpareElement element(construct, size);
  for (std::size_t offset = 0; offset < size; offset += sizeof(void*)) {
    std::uintptr_t word = 0;
    std::memcpy(&word, element.bytes() + offset, sizeof word);
    if (word - reinterpret_cast<std::uintptr_t>(element.bytes()) <= size) return true;
  }
  return false;
}

ViewHandle allocate_view(const std::string& label, const Region& shape, ViewKind kind,
                         bool is_initialized, Construct construct) {
  const Label user = Label::of_call("the constructor of a View");
  const RecorderScope happens_once(nullptr);
  require_host_code(user);
  require_own_strides("the View", label, shape);
  ViewAllocation::Block block;
  const bool has_block = kind.memory == Memory::host && shape.size() > 0;
  if (has_block) block = allocate_in_kokkos(label, shape.span(), kind.memory);
  ViewHandle handle;
  handle.data = block.start;
  SourceRef view(new ViewAllocation(label, shape, kind, std::move(block)));
  if (has_block && (construct != nullptr || side_for_writing(*view) == Side::host)) {
    const Queue queue = backend(Side::host).default_queue();
    // The host may go on writing without another lease, so the report cannot tell the two apart.
    const Label writer = Label::of_call("a View's constructor or indexing");
    Lease lease(writer, queue);
    lease.add(*view, Access::overwrite);
    lease.open();
    if (is_initialized) fill_zero(lease.region(0), queue);
    for (std::int64_t at = 0; construct != nullptr && at < shape.span(); at += shape.element_size)
      construct(lease.region(0).data + at);
    lease.finish(Written::all);
  } else if (construct != nullptr) {
    const SpareElement element(construct, shape.element_size);
    if (!is_all_zeros(element.bytes(), shape.element_size))
      fill_view(*view, element.bytes(), nullptr, {});
  }
  handle.source = view.detach();
  return handle;
}

ViewHandle borrow_view(const void* data, ViewKind kind, const void* tracker) {
  ViewHandle handle;
  handle.data = const_cast<void*>(data);
  if (enclosing_kernel() != nullptr) return handle;
  handle.offset = Length(reinterpret_cast<std::uintptr_t>(data) - anywhere);
  KokkosAllocation shared = tracker != nullptr ? share_allocation(tracker) : KokkosAllocation{};
  if (shared.tracker != nullptr) {
    handle.source = new ViewAllocation(std::move(shared.label), kind, std::move(shared.tracker));
  } else if (data != nullptr) {
    if (kind.memory == Memory::host && !in_thread_team()) pin_view_around(data);
    (handle.source = &unmanaged(kind))->add_owner();
  }
  return handle;
}

void refuse_views_in_device_memory(const std::string& label) {
  throw Error("the elements of the View " + in_quotes(label) +
              " hold Views, which Wherry cannot follow into " + memory_space_name(Side::device) +
              ". Make those Kokkos::Views.");
}

SourceRef open_view(const ViewHandle& handle, const Length* lengths, const Demand& demand) {
  if (handle.source != nullptr && handle.source->is_checker())
    require_host_code(Label::of_call("a function that takes a View"));
  if (handle.source != nullptr) {
    RecordedViews::note(*handle.source, demand);
    SourceRef part = part_of_view(handle, lengths, demand);
    return part.get() != nullptr ? part : share_or_empty(handle.source, 0, 0);
  }
  return empty_source(demand.element_size, demand.rank);
}

std::uintptr_t identity_of_view(const ViewHandle& handle) {
  const ViewAllocation* const view = handle.source->allocation();
  if (view == nullptr) return reinterpret_cast<std::uintptr_t>(handle.data);
  const auto offset = static_cast<std::int64_t>(handle.offset);
  if (view->is_pinned() || view->kind.memory == Memory::host)
    return reinterpret_cast<std::uintptr_t>(view->address(offset));
  return ~(std::hash<const void*>{}(view)*0x9e3779b97f4a7c15 + offset);
}

int use_count_of_view(const ViewHandle& handle) {
  const ViewAllocation* const view =
      handle.source != nullptr ? handle.source->allocation() : nullptr;
  const bool is_owner = view != nullptr && (!view->is_pinned() || view->block().tracker != nullptr);
  return is_owner ? view->owner_count() : 0;
}

void refuse_view_conversion(const Demand& demand) {
  throw ShapeError("a View" + type_arguments(demand) +
                   " was assigned one whose extents or strides its type cannot hold.");
}

void note_replaced(const ViewHandle& handle) {
  ViewAllocation* const view = handle.source != nullptr ? handle.source->allocation() : nullptr;
  if (view != nullptr && view->is_owned()) ++view->replacements;
}

void mark_as_mirror(const ViewHandle& handle) {
  if (use_count_of_view(handle) > 0) allocation_of(handle).is_mirror = true;
}

bool is_mirror_view(const ViewHandle& handle) {
  return use_count_of_view(handle) > 0 && allocation_of(handle).is_mirror;
}

}  // namespace wherry::detail
