#include <wherry/memory/detail/copy.hpp>
#include <wherry/memory/detail/dual_source.hpp>

namespace wherry::detail {

/// Syncing a strided part would clear the flags of the whole, so such a part is used where it is
/// current, like any borrowed data. So is one that the launch reaches neither half of.
bool DualSource::uses_device_half(Side side) const {
  const bool prefers_device = side == Side::device;
  const bool can_sync =
      reaches(side, half(prefers_device).memory) && is_packed(device_, Order::any);
  if (can_sync || !is_stale(prefers_device)) return prefers_device;
  return !prefers_device;
}

bool DualSource::is_current_on(Side side) const {
  const bool device = uses_device_half(side);
  return reaches(side, half(device).memory) && (device_.data == shape().data || !is_stale(device));
}

const Region& DualSource::acquire(const Queue& queue, bool needs_values) {
  const bool device = uses_device_half(side_of(queue.space));
  if (needs_values && is_stale(device) && device_.size() > 0) {
    if (device_.data != shape().data) counted_copy(half(device), half(!device), queue);
    mark_synced();
  }
  return half(device);
}

void DualSource::release(const Queue& queue, Written written) {
  const bool device = uses_device_half(side_of(queue.space));
  if (written == Written::nothing || device_.size() == 0) return;
  if (written == Written::part && is_stale(device)) return;
  mark_synced();
  mark_modified(device);
}

}  // namespace wherry::detail
