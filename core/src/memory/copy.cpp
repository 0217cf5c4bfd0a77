#include <wherry/diagnostics/transfers.hpp>
#include <wherry/memory/detail/copy.hpp>

#include "memory/buffer.hpp"
#include "memory/geometry.hpp"
#include "memory/transfer_ring.hpp"

namespace wherry::detail {
namespace {

/// The side whose back end does the copy. To a real device, emulated memory is host memory.
Side side_in_charge(Memory a, Memory b) {
  if (a == Memory::device || b == Memory::device) return Side::device;
  return a == Memory::emulated || b == Memory::emulated ? Side::emulated : Side::host;
}

/// Only the elements cross the link, packed in the host's order. The device, with its faster
/// memory, does any further rearranging.
void cross_link(const Region& host, const Region& device, bool upload, const Queue& queue) {
  Region wire = packed(host, Order::any);
  wire.data = device.data;
  if (same_pattern(wire, device)) {
    return upload ? upload_through_ring(plan_copy(wire, host, host), queue)
                  : download_through_ring(plan_copy(host, wire, host), queue);
  }

  Backend& far_side = backend(side_of(queue.space));
  const ScopedBuffer buffer(wire.bytes(), queue, [] { return "rearranging data for a transfer"; });
  wire.data = buffer.data();
  if (upload) {
    upload_through_ring(plan_copy(wire, host, host), queue);
    far_side.copy(plan_copy(device, wire, device), queue);
  } else {
    far_side.copy(plan_copy(wire, device, wire), queue);
    download_through_ring(plan_copy(host, wire, host), queue);
  }
}

}  // namespace

void copy(const Region& to, const Region& from, const Queue& queue) {
  if (to.size() == 0) return;
  const Side side = side_in_charge(to.memory, from.memory);
  const bool on_callers_queue = side == side_of(queue.space);
  const Queue own_queue = on_callers_queue ? queue : backend(side).default_queue();
  const bool touches_shared = is_shared(to.memory) || is_shared(from.memory);
  if (touches_shared && side != Side::device) wait_for_device();

  if (!reaches(side, from.memory)) {
    cross_link(from, to, true, own_queue);
  } else if (!reaches(side, to.memory)) {
    cross_link(to, from, false, own_queue);
  } else {
    backend(side).copy(plan_copy(to, from, to), own_queue);
  }
  if (touches_shared || !on_callers_queue) backend(side).wait(own_queue);
}

void counted_copy(const Region& to, const Region& from, const Queue& queue) {
  copy(to, from, queue);
  if (to.size() > 0) count_transfer(!reaches(Side::host, to.memory), to.bytes());
}

}  // namespace wherry::detail
