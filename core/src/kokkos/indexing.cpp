// What happens when host code indexes a `wherry::kokkos::View` that is not ready for it.

#include <wherry/memory/detail/checking.hpp>

#include "binding/messages.hpp"
#include "checks/checks.hpp"
#include "device/runtime.hpp"
#include "tracking/in_place.hpp"
#include "tracking/lease.hpp"
#include "tracking/sources/recorded_views.hpp"
#include "tracking/storage.hpp"

namespace wherry::detail {
namespace {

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
    RecordedViews::note_indexed_on_host(view);
    const RecorderScope happens_once(nullptr);
    report_moved_view(user, Space::serial, view, demand);
    Lease lease(user, backend(Side::host).default_queue(), writes ? Hold::call : Hold::read_home);
    lease.add(view, demand.access);
    lease.open();
    lease.finish(Written::all);
    return lease.region(0).data;
  }
  return nullptr;
}

}  // namespace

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
