#include <mutex>
#include <wherry/memory/detail/dual_source.hpp>

#include "device/backend.hpp"
#include "tracking/location.hpp"
#include "tracking/usage.hpp"
#include "transfer/copy.hpp"

namespace wherry::detail {
namespace {

/// Placement reads the flags without a claim, and all parts of a DualView share them.
std::mutex flags_mutex;

}  // namespace

DualSource::DualSource(const Region& host, std::size_t host_allocation, const Region& device,
                       std::size_t device_allocation)
    : Source(host, "an unnamed DualView", Places::dual),
      device_(device),
      tail_bytes_(static_cast<std::int64_t>(device_allocation) - device.bytes()),
      // Kokkos rounds an allocation up to eight bytes.
      is_whole_(host_allocation == device_allocation && tail_bytes_ >= 0 && tail_bytes_ < 8 &&
                is_packed(host, Order::any) && is_packed(device, Order::any)) {}

/// A part of a DualView shares the flags of the whole, so syncing it alone would lose the rest's
/// changes. It is used where it is current instead, like any borrowed data.
bool DualSource::uses_device_half(Side side) const {
  const bool prefers_device = side == Side::device;
  const bool can_sync = is_whole_ && reaches(side, half(prefers_device).memory);
  return can_sync || !is_stale(prefers_device) ? prefers_device : !prefers_device;
}

/// The tail is padding, or the last few elements of a parent that looks just like this part.
void DualSource::sync_tail(bool device, const Queue& queue) const {
  const auto tail_of = [&](const Region& region) {
    return Region{region.data + region.bytes(), region.memory, 1, 1, {tail_bytes_}, {1}};
  };
  copy(tail_of(half(device)), tail_of(half(!device)), queue);
}

bool DualSource::is_current_on(Side side) const {
  const std::lock_guard lock(flags_mutex);
  const bool device = uses_device_half(side);
  return reaches(side, half(device).memory) && !needs_sync(device);
}

const Region& DualSource::acquire(const Queue& queue, const Label& user, bool needs_values) {
  std::unique_lock lock(flags_mutex);
  const bool device = uses_device_half(side_of(queue.space));
  if (needs_sync(device) && device_.size() > 0) {
    lock.unlock();
    const TransferTimer timer;
    backend(Side::device).wait_for_other_queues();  // its flags do not say which one wrote it
    sync_tail(device, queue);
    if (needs_values) {
      const std::string place = device ? "the host" : "the device";
      recorded_copy(half(device), half(!device), queue,
                    {subject_of(*this), user, Cause::stale,
                     "the DualView was marked as modified on " + place});
      // Its flags cannot say that a copy is still under way, and other streams go by them.
      backend(side_of(queue.space)).wait(queue);
      lock.lock();
      mark_synced();
    }
  }
  return half(device);
}

/// Marking before the write keeps other parts of the DualView on the same half meanwhile.
void DualSource::record(const Queue& queue, Written written) {
  const std::lock_guard lock(flags_mutex);
  const bool device = uses_device_half(side_of(queue.space));
  if (written == Written::nothing || device_.size() == 0) return;
  if (written != Written::all && needs_sync(device)) return;
  mark_synced();
  mark_modified(device);
}

}  // namespace wherry::detail
