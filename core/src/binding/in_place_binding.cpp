#include "binding/aliasing.hpp"
#include "binding/binding.hpp"
#include "tracking/loan.hpp"
#include "tracking/sources/array_source.hpp"
#include "tracking/storage.hpp"

namespace wherry::detail {
namespace {

/// What can be told of a slot before the launch is published. An Array still lacks its address
/// then.
bool may_be_in_place(Slot& slot, Side side) {
  const Demand& demand = *slot.demand;
  const Region& region = *(slot.region = &slot.source->shape());
  slot.storage = nullptr;
  if (demand.checks_bounds) return false;
  if (slot.source->is_plain()) {
    slot.handle->data = region.data;  // it has the source's own strides already
    return (region.memory == own_memory(side) && is_aligned(region.data, demand) &&
            has_stated_layout(region, demand)) ||
           region.size() == 0;
  }
  if (!slot.source->is_tracked()) return false;
  const ArraySource& array = as_array(*slot.source);
  if (array.was_resized()) {
    if (demand.stated_extents != nullptr) require_extents(array, demand.stated_extents);
    point_at(slot, region);
  }
  slot.storage = array.storage();
  return slot.storage != nullptr ? has_stated_layout(region, demand) : region.size() == 0;
}

bool try_to_point_at_replicas(const CallData& data, Side side, const void* instance) {
  for (const Slot& slot : data) {
    if (slot.storage == nullptr) continue;
    std::byte* const replica = slot.storage->in_place(instance, side, slot.writes());
    if (replica == nullptr) return false;
    std::byte* const first = replica + as_array(*slot.source).offset();
    slot.handle->data = first;
    if (!is_aligned(first, *slot.demand)) return false;
  }
  return true;
}

/// On a device, a launch in place records no events and must not go into a graph.
bool keeps_arrays_in_order(const Queue& queue) {
  if (!queues_work(side_of(queue.space))) return true;
  Backend& device = backend(Side::device);
  return defers_events(device, queue) && !device.is_capturing(queue);
}

void record_arrays(const CallData& data, Space space, const Label& user) {
  const WriterRef* writer = nullptr;
  for (const Slot& slot : data) {
    const Access access = slot.demand->access;
    const Slot* first = data.begin();  // nvcc holds each capture twice
    while (first->source != slot.source || first->demand->access != access) ++first;
    if (slot.storage == nullptr || first != &slot) continue;
    if (slot.writes() && writer == nullptr) writer = &writer_for(user, space);
    slot.storage->record_in_place(as_array(*slot.source), side_of(space),
                                  access != Access::overwrite, slot.writes() ? writer : nullptr);
  }
}

}  // namespace

bool try_to_bind_in_place(const CallData& data, const Queue& queue, const void* instance,
                          const Label& user) {
  const auto is_tracked = [](const ResultSlot& result) { return result.tracked != nullptr; };
  if (Loan::any() || std::any_of(data.results, data.results + data.result_count, is_tracked))
    return false;
  const Side side = side_of(queue.space);
  bool has_borrowed_data = data.result_count > 0;
  bool has_arrays = false;
  bool is_map = false;
  for (Slot& slot : data) {
    if (!may_be_in_place(slot, side)) return false;
    has_borrowed_data |= slot.source->is_plain();
    has_arrays |= slot.storage != nullptr;
    is_map |= slot.demand->elementwise;
  }
  if (has_arrays && (instance == nullptr || !keeps_arrays_in_order(queue))) return false;

  publish(data, side);
  try {
    // In this order: a new Resident is counted before its claim ends.
    bool is_ready = !has_borrowed_data || (exclusive_claim_count == 0 && !any_resident());
    is_ready = is_ready && (!has_arrays || try_to_point_at_replicas(data, side, instance));
    is_ready = is_ready && (!is_map || map_outputs_are_apart(data));
    if (is_ready && has_arrays) record_arrays(data, queue.space, user);
    if (!is_ready) withdraw();
    return is_ready;
  } catch (...) {
    withdraw();
    throw;
  }
}

}  // namespace wherry::detail
