#include "binding/binding.hpp"

#include <algorithm>

#include "tracking/location.hpp"
#include "transfer/copy.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {
namespace {

/// A host View or vector may lie in memory that was pinned or managed behind its type's back.
Memory actual_memory(const Region& region) {
  if (region.memory != Memory::host) return region.memory;
  const std::byte* const lowest = ascending(region).data;
  const Memory first = locate(lowest);
  return is_shared(first) && locate(lowest + region.span() - 1) == first ? first : Memory::host;
}

}  // namespace

Access Binding::access_of(const Slot& slot) const {
  const Access access = slot.demand->access;
  return keeps_values_ && access == Access::overwrite ? Access::inout : access;
}

/// Asked first, since a try that fails has already moved and evicted data.
void Binding::plan_streaming(bool had_no_room) {
  Footprint footprint{side()};
  for (Slot& slot : data_) slot.storage = footprint.add(*slot.source, workunit_.label);
  const std::int64_t room = pool(side()).room() - footprint.tracked;
  streaming_.is_needed = had_no_room || room < footprint.borrowed;
  streaming_.is_last_resort =
      had_no_room || (streaming_.is_needed && room < ChunkedTransfer::least_room(side()));
  // Then tracked data streams too, unless the launch needs some of it on the device anyway.
  for (Slot& slot : data_) {
    const auto is_needed_whole = [&](const Slot& other) {
      return other.storage == slot.storage && !other.demand->elementwise;
    };
    slot.stays_home = streaming_.is_last_resort && slot.storage != nullptr &&
                      std::none_of(data_.begin(), data_.end(), is_needed_whole);
  }
}

bool Binding::try_to_lease(bool had_no_room) {
  if (is_map_on_a_device()) plan_streaming(had_no_room);
  for (Slot& slot : data_) {
    const Demand& demand = *slot.demand;
    if (demand.stated_extents != nullptr)
      require_extents(*slot.source, demand.stated_extents);  // after a resize
    slot.number = lease_.add(*slot.source, access_of(slot), slot.stays_home);
    if (!lease_.is_tracked(slot.number) &&
        obstacle_for(slot.source->shape(), demand, side()) != Obstacle::none)
      lease_.expect_copy(slot.number);
  }
  const ResultSlot* const results_end = data_.results + data_.result_count;
  const auto number_of = [&](const ResultSlot& result) {
    const bool keeps_a_tail = result.region.size() < result.tracked->shape().size();
    return lease_.add(*result.tracked, keeps_a_tail ? Access::inout : Access::overwrite);
  };
  for (const ResultSlot* result = data_.results; result != results_end; ++result) {
    if (result->tracked != nullptr) {
      number_of(*result);
    } else {
      lease_.add_result(*results_.emplace_back(SourceRef(new Source(result->region, "a result"))));
    }
  }
  if (!lease_.try_to_open()) return false;
  for (Slot& slot : data_) point_at(slot, *(slot.region = &lease_.region(slot.number)));
  for (const ResultSlot* result = data_.results; result != results_end; ++result) {
    if (result->tracked == nullptr) continue;
    const Region& replica = lease_.region(number_of(*result));
    result->region.data = replica.data;
    result->region.memory = replica.memory;
  }
  return true;
}

std::vector<Use> Binding::uses() {
  std::vector<Use> uses;
  uses.reserve(data_.slot_count);
  for (const Slot& slot : data_) {
    Region region = *slot.region;
    if (region.size() == 0) continue;
    if (side() != Side::host) region.memory = actual_memory(region);
    touches_shared_memory_ |= is_shared(region.memory);
    // `emulated` has no half of a DualView, so it stages what a device would sync.
    const bool is_tracked =
        lease_.is_tracked(slot.number) || (side() == Side::emulated && slot.source->is_dual());
    uses.push_back({&slot, region, obstacle_for(region, *slot.demand, side()),
                    access_of(slot) != Access::overwrite, slot.writes(), is_tracked});
  }
  return uses;
}

void Binding::stage() {
  bool is_in_place = true;
  for (const Slot& slot : data_) {
    touches_shared_memory_ |= is_shared(slot.region->memory);
    is_in_place &= obstacle_for(*slot.region, *slot.demand, side()) == Obstacle::none;
  }
  if (!is_in_place || !map_outputs_are_apart(data_))
    staging_ = std::make_unique<Staging>(workunit_, queue_, uses(), streaming_);
  if (touches_shared_memory_ && side() != Side::device) wait_for_device();
  // Now, so that whatever happens from here on, no other side counts as current.
  lease_.record(Written::about_to);
  checks_ = Checks::for_launch(workunit_.label, queue_, data_.begin(), data_.end(), keeps_values_);
  if (staging_ != nullptr) KernelTrace::note_obstacle("it works on a copy of some of its data");
  if (checks_ != nullptr) KernelTrace::note_obstacle("its accessors are checked");
}

void Binding::cancel() {
  for (Slot& slot : data_) {
    point_at(slot, *(slot.region = &slot.source->shape()));
    slot.stays_home = false;
  }
  lease_.finish(Written::nothing);  // a conversion may be reading an Array on the queue already
}

void Binding::keep_result(const Region& result) {
  expect_write(result);
  if (staging_ != nullptr) staging_->keep(result);
  lease_.note_result_written(result);
}

void Binding::finish(bool succeeded, const void* instance) {
  std::exception_ptr failure;
  const auto attempt = [&](const auto& step) {
    try {
      step();
    } catch (...) {
      if (!failure) failure = std::current_exception();
      succeeded = false;
    }
  };
  if (checks_ != nullptr) attempt([&] { checks_->conclude(succeeded); });
  if (staging_ != nullptr) attempt([&] { staging_->copy_back(succeeded); });
  if (touches_shared_memory_ && !is_capturing(queue_))
    attempt([&] { backend(side()).wait(queue_); });
  attempt([&] {
    lease_.finish(succeeded ? Written::all : Written::part, succeeded ? instance : nullptr);
  });
  if (failure) std::rethrow_exception(failure);
}

void deliver_result(const Region& to, const void* packed, const Queue& queue, const Label& user) {
  KernelTrace::note_obstacle("its result goes through the host");
  Region from = detail::packed(to, Order::right);
  from.data = static_cast<std::byte*>(const_cast<void*>(packed));
  from.memory = Memory::host;
  if (to.memory != Memory::device) return copy(to, from, queue);
  const DataIdentity result{"a result", false, to.bytes(), 0};
  recorded_copy(to, from, queue,
                {result, user, Cause::other,
                 "it was made on the host, and its View is in " + memory_space_name(Side::device)});
}

}  // namespace wherry::detail
