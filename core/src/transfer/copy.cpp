#include "transfer/copy.hpp"

#include <chrono>

#include "base/text.hpp"
#include "device/profiler.hpp"
#include "transfer/geometry.hpp"
#include "transfer/transfer_ring.hpp"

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
  const Region wire = packed(host, Order::any);
  if (upload) {
    upload_through_ring({plan_copy(wire, host, host), plan_copy(device, wire, host)}, queue);
  } else {
    download_through_ring({plan_copy(host, wire, host), plan_copy(wire, device, host)}, queue);
  }
}

Direction direction_of(Memory to, Memory from) {
  if (to == from || (reaches(Side::host, to) && reaches(Side::host, from))) {
    return Direction::conversion;
  }
  return reaches(Side::host, to) ? Direction::download : Direction::upload;
}

}  // namespace

void copy(const Region& to, const Region& from, const Queue& queue) {
  if (to.size() == 0) return;
  const Side side = side_in_charge(to.memory, from.memory);
  const bool on_callers_queue = side == side_of(queue.space);
  const Queue own_queue = queue_for(side, queue);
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

void fill_zero(const Region& to, const Queue& queue) {
  StridedCopy zeros = plan_copy(to, to, to);
  zeros.from = nullptr;
  backend(side_of(queue.space)).copy(zeros, queue);
}

void reserve_for_copy(Memory to, Memory from) {
  const Side side = side_in_charge(to, from);
  if (!reaches(side, to) || !reaches(side, from)) reserve_transfer_ring(side);
}

void recorded_copy(const Region& to, const Region& from, const Queue& queue,
                   const Purpose& purpose) {
  if (to.size() == 0) return;
  const Direction direction = direction_of(to.memory, from.memory);
  // The kernel's time is not the copy's, and must not keep the ring from other threads.
  if (direction == Direction::download) {
    const Side side = side_in_charge(to.memory, from.memory);
    backend(side).wait(queue_for(side, queue));
  }
  const auto start = std::chrono::steady_clock::now();
  {
    const ProfiledCopy profiled(purpose.subject.name, to.memory, to.data, from.memory, from.data,
                                to.bytes());
    copy(to, from, queue);
  }
  const std::chrono::nanoseconds time = std::chrono::steady_clock::now() - start;
  record_copy(purpose, direction, !reaches(Side::host, to.memory), {1, to.bytes(), time.count()});
}

std::string shown_name(const DataIdentity& subject) {
  return subject.is_labelled ? in_quotes(subject.name) : subject.name;
}

}  // namespace wherry::detail
