// How a `wherry::kokkos::View` gets an address that never changes.

#include <wherry/memory/detail/checking.hpp>

#include "device/runtime.hpp"
#include "kokkos/sides.hpp"
#include "tracking/sources/view_allocation.hpp"
#include "tracking/storage.hpp"

namespace wherry::detail {
namespace {

void pin(ViewAllocation& view) {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (view.is_pinned()) return;
  if (view.storage() == nullptr) {
    return view.pin(allocate_in_kokkos(view.label(), 0, view.kind.memory));
  }
  const Label user = Label::of_call("data() or a Kokkos::View");
  const RecorderScope happens_once(nullptr);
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
      allocate_in_kokkos(view.label(), own.span(), view.kind.memory);
  own.data = block.start;
  own.memory = view.kind.memory;
  copy_leased(own, lease.region(0), view, nullptr, user, "its address was asked for");
  wait_for_device();
  view.pin(block);
}

}  // namespace

void pin_view_around(const void* pointer) {
  if (ViewAllocation* const view = ViewAllocation::around(pointer)) pin(*view);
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

}  // namespace wherry::detail
