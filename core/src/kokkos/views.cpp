// How a `wherry::kokkos::View` is made, indexed on the host, and pinned.

#include <cstring>
#include <wherry/kokkos/detail/copies.hpp>
#include <wherry/memory/detail/checking.hpp>

#include "base/text.hpp"
#include "binding/messages.hpp"
#include "checks/checks.hpp"
#include "device/host_threads.hpp"
#include "device/kokkos_memory.hpp"
#include "kokkos/fill.hpp"
#include "kokkos/sides.hpp"
#include "tracking/in_place.hpp"
#include "tracking/sources/demand_text.hpp"
#include "tracking/sources/view_allocation.hpp"
#include "tracking/storage.hpp"
#include "transfer/copy.hpp"

namespace wherry::detail {
namespace {

ViewAllocation::Block block_of(KokkosAllocation allocation) {
  return {allocation.start, std::move(allocation.tracker)};
}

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

/// Whether the kernel that the calling thread is in has bound some of it.
bool is_held_by_the_kernel(const ViewAllocation& view) {
  const Label* const kernel = enclosing_kernel();
  const Storage* const storage = view.storage();
  if (kernel == nullptr || storage == nullptr) return false;
  const std::lock_guard lock(claims_mutex);
  return is_used_in_place(*storage) ||
         std::any_of(storage->claims.begin(), storage->claims.end(),
                     [&](const Claim* claim) { return claim->user == kernel; });
}

/// Makes all of it current on the host, and returns its start there. Else `complaint` says why not.
std::byte* bring_to_host(ViewAllocation& view, const Demand& demand, std::string& complaint) {
  const bool writes = demand.access != Access::in;
  if (view.is_pinned()) {
    if (reaches(Side::host, view.kind.memory)) return view.address(0);
    complaint = "indexed " + view.name() + " on the host, but it is unmanaged, or data() or a " +
                "Kokkos::View has pinned it to " + memory_space_name(Side::device) +
                ". Use create_mirror_view_and_copy.";
  } else if (is_held_by_the_kernel(view)) {
    complaint = "indexed " + view.name() +
                " both in its own copy of the functor and through this, [&] or a pointer, which "
                "would miss each other's writes. Capture it by value only.";
  } else if (writes && view.storage()->is_captured()) {
    complaint = "indexed " + view.name() +
                " on the host, but a graph has captured it. Use create_mirror_view_and_copy.";
  } else {
    const Label user = Label::of_call("indexing on the host");
    report_moved_view(user, Space::serial, view, demand);
    Lease lease(user, backend(Side::host).default_queue(), writes ? Hold::call : Hold::read_home);
    lease.add(view, demand.access);
    lease.open();
    lease.finish(Written::all);
    return lease.region(0).data;
  }
  return nullptr;
}

void pin(ViewAllocation& view) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (view.is_pinned()) return;
  if (view.storage() == nullptr) {
    return view.pin(block_of(allocate_in_kokkos(view.label(), 0, view.kind.memory)));
  }
  const Label user = Label::of_call("data() or a Kokkos::View");
  require_host_code(user);
  if (view.storage()->is_captured()) {
    throw AccessError(user.describe() + " would move " + view.name() +
                      ", which a graph has captured. Call data() before the capture.");
  }
  // Host memory is Kokkos's already. A device's replica is the pool's, and so is copied.
  const bool is_on_host = view.kind.memory == Memory::host;
  const Side side = is_on_host ? Side::host : side_for_reading(view, Side::device);
  Lease lease(user, backend(side).default_queue());
  lease.add(view, Access::inout);
  lease.open();
  if (is_on_host) return view.pin({});
  Region own = view.shape();
  const ViewAllocation::Block block =
      block_of(allocate_in_kokkos(view.label(), own.span(), view.kind.memory));
  own.data = block.start;
  own.memory = view.kind.memory;
  copy_leased(own, lease.region(0), view, nullptr, user, "its address was asked for");
  wait_for_device();
  view.pin(block);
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
  require_host_code(user);
  require_own_strides("the View", label, shape);
  ViewAllocation::Block block;
  const bool has_block = kind.memory == Memory::host && shape.size() > 0;
  if (has_block) block = block_of(allocate_in_kokkos(label, shape.span(), kind.memory));
  ViewHandle handle;
  handle.data = block.start;
  SourceRef view(new ViewAllocation(label, shape, kind, std::move(block)));
  if (has_block && (construct != nullptr || side_for_writing(*view) == Side::host)) {
    const Queue queue = backend(Side::host).default_queue();
    Lease lease(user, queue);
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

void pin_view_around(const void* pointer) {
  if (ViewAllocation* const view = ViewAllocation::around(pointer)) pin(*view);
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
    SourceRef part = part_of_view(handle, lengths, demand);
    return part.get() != nullptr ? part : share_or_empty(handle.source, 0, 0);
  }
  return empty_source(demand.element_size, demand.rank);
}

void* pin_view(const ViewHandle& handle, const Demand& demand) {
  if (handle.source->is_checker()) {
    note_raw_access(*handle.source);
    return handle.data;
  }
  ViewAllocation& view = allocation_of(handle);
  const auto offset = static_cast<std::int64_t>(handle.offset);
  if (!view.is_pinned() && enclosing_kernel() != nullptr) {  // which keeps no pointer for long
    return reach_element(handle, demand, nullptr, 0, true);
  }
  if (!view.is_pinned()) pin(view);
  return view.address(offset);
}

const void* tracker_of_view(const ViewHandle& handle) {
  const ViewAllocation* const view = handle.source->allocation();
  return view != nullptr && view->is_pinned() ? view->block().tracker.get() : nullptr;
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

void mark_as_mirror(const ViewHandle& handle) {
  if (use_count_of_view(handle) > 0) allocation_of(handle).is_mirror = true;
}

bool is_mirror_view(const ViewHandle& handle) {
  return use_count_of_view(handle) > 0 && allocation_of(handle).is_mirror;
}

void* reach_element(const ViewHandle& handle, const Demand& demand, const std::int64_t* index,
                    std::int64_t bytes, bool may_throw) {
  if (handle.source->is_checker()) {
    // A copy that a kernel has stored goes on working, as it does on a device.
    return static_cast<AccessChecker&>(*handle.source).is_live()
               ? checked_element(handle.source, index, demand, may_throw)
               : static_cast<std::byte*>(handle.data) + bytes;
  }
  ViewAllocation& view = allocation_of(handle);
  bytes += static_cast<std::int64_t>(handle.offset);
  // The loop that brought it here goes on calling, since its compiler has moved the test out.
  const Address open = view.host_starts[demand.access != Access::in ? 1 : 0];
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (open != Address{}) return reinterpret_cast<void*>(static_cast<std::uintptr_t>(open) + bytes);
  if (view.storage() == nullptr && !view.is_pinned()) return nullptr;  // as for `&empty(0)`
  std::string complaint;
  std::byte* const start = bring_to_host(view, demand, complaint);
  return start != nullptr ? start + bytes : complain_of_access(complaint, demand, may_throw);
}

bool are_host_views_at_home() {
  return HostAccess::views_away.load(std::memory_order_acquire) == 0;
}

}  // namespace wherry::detail
