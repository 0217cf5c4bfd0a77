#include <algorithm>
#include <wherry/memory/detail/binding.hpp>

#include "binding/aliasing.hpp"
#include "binding/direct_results.hpp"
#include "binding/staging.hpp"
#include "checks/checks.hpp"
#include "tracking/eviction.hpp"
#include "tracking/lease.hpp"
#include "tracking/unclaimed.hpp"
#include "tracking/whereabouts.hpp"
#include "transfer/geometry.hpp"
#include "transfer/overlap.hpp"

namespace wherry::detail {
namespace {

/// A host View or vector may lie in memory that was pinned or managed behind its type's back.
Memory actual_memory(const Region& region) {
  if (region.memory != Memory::host) return region.memory;
  const std::byte* const lowest = ascending(region).data;
  const Memory first = locate(lowest);
  return is_shared(first) && locate(lowest + region.span() - 1) == first ? first : Memory::host;
}

bool needs_a_copy(const Slot& slot, Side side) {
  return obstacle_for(slot.source->shape(), *slot.demand, side) != Obstacle::none;
}

/// `emulated` has no half of a DualView, so it stages what a device would sync.
bool stands_in_for_a_sync(const Slot& slot, Side side) {
  return side == Side::emulated && slot.source->is_dual();
}

Access access_of(const Slot& slot, bool keep_values) {
  const Access access = slot.demand->access;
  return keep_values && access == Access::overwrite ? Access::inout : access;
}

}  // namespace

// NOLINTNEXTLINE(clang-analyzer-optin.cplusplus.UninitializedObject): the slots, to save the time
Binding::Binding(const Workunit& workunit) : workunit_(workunit) {}

Binding::~Binding() {
  if (!is_plain_) drop_arrangements();
  if (is_published_) withdraw();
  for (const Slot& slot : *this) {
    if (slot.owns_source) slot.source->drop_owner();
  }
}

bool Binding::favours_last_index() const {
  std::int64_t balance = 0;
  for (const Slot& slot : *this) {
    if (slot.region == nullptr || slot.region->rank < 2) continue;
    const auto dimensions = fastest_first(*slot.region, slot.demand->order);
    const bool last_is_fastest = dimensions[0] > dimensions[slot.region->rank - 1];
    balance += last_is_fastest ? slot.region->bytes() : -slot.region->bytes();
  }
  return balance > 0;
}

bool Binding::bind(const Queue& queue, Work work) {
  queue_ = queue;
  const Side side = side_of(queue.space);
  bool is_plain = side != Side::emulated;
  for (Slot& slot : *this) {
    const Demand& demand = *slot.demand;
    const Region& region = slot.source->shape();
    slot.region = &region;
    slot.handle->data = region.data;  // it has the source's own strides already
    is_plain = is_plain && slot.source->is_plain() && region.memory == own_memory(side) &&
               !demand.elementwise && !demand.checks_bounds && is_aligned(region.data, demand) &&
               has_stated_layout(region, demand);
  }
  const bool is_in_place = is_plain || std::all_of(begin(), end(), [&](const Slot& slot) {
                             return slot.source->is_plain() && !needs_a_copy(slot, side);
                           });
  const bool uses_slots = count_ > 0 && work != Work::nothing;
  publishes_slots_ = uses_slots && is_in_place;
  const bool has_borrowed_data = publishes_slots_ || result_count_ > 0;
  is_published_ = has_borrowed_data && !any_is_lending() && try_to_publish(*this);
  needs_lease_ = uses_slots && !(is_in_place && is_published_);
  is_plain_ = work == Work::nothing || (is_plain && !needs_lease_);

  const bool claims_results = result_count_ > 0 && !is_published_;
  bool is_ready = !claims_results || try_to_claim_results();
  is_ready = is_ready && (is_plain_ || arrange(work == Work::hooks_only));
  if (claims_results) is_ready ? results_->expect() : results_->drop();
  if (!is_ready && is_published_) withdraw();
  return is_ready;
}

void Binding::withdraw() noexcept {
  is_published_ = false;
  unpublish();
}

bool Binding::is_in_the_way_of(const Region& copied, bool writes) const {
  const auto clashes = [&](const Slot& slot) {
    return (writes || slot.demand->access != Access::in) && overlap(slot.source->shape(), copied);
  };
  return (publishes_slots_ && std::any_of(begin(), end(), clashes)) ||
         std::any_of(result_regions_, result_regions_ + result_count_,
                     [&](const Region& result) { return overlap(result, copied); });
}

bool Binding::arrange(bool keep_values) {
  if (map_points_ > 0 && side_of(queue_.space) != Side::host && fit_ != Fit::too_little) {
    try {
      fit_ = fit();
      if (fit_ != Fit::too_little) return try_to_arrange(keep_values);
    } catch (const OutOfMemory&) {
      // Nothing has changed yet, and a stream needs hardly any memory.
    }
    stream_all_operands();
  }
  return try_to_arrange(keep_values);
}

bool Binding::try_to_arrange(bool keep_values) {
  try {
    if (!open_lease(keep_values)) return false;
    stage(keep_values);
    if (touches_shared_memory_ && queue_.space != device_space) wait_for_device();
    // Now, so that whatever happens from here on, no other side counts as current.
    if (lease_ != nullptr) lease_->record(Written::about_to);
    if (home_lease_ != nullptr) home_lease_->record(Written::about_to);
    checks_ = Checks::for_launch(workunit_.label, queue_, begin(), end(), keep_values);
    return true;
  } catch (const Crowded&) {
    settle_unstarted();
    return false;
  } catch (...) {
    settle_unstarted();
    throw;
  }
}

Lease* Binding::lease_of(const Slot& slot) const {
  return slot.stays_home ? home_lease_.get() : lease_.get();
}

bool Binding::open_lease(bool keep_values) {
  if (!needs_lease_) return true;
  const Side side = side_of(queue_.space);
  lease_ = std::make_unique<Lease>(workunit_.label, side, Hold::call);

  for (Slot& slot : *this) {
    const std::int64_t* stated = slot.demand->stated_extents;
    if (stated != nullptr) require_extents(*slot.source, stated);  // an Array may have been resized
    if (slot.stays_home && home_lease_ == nullptr) {
      home_lease_ = std::make_unique<Lease>(workunit_.label, Side::host, Hold::call);
    }
    slot.number = lease_of(slot)->add(*slot.source, access_of(slot, keep_values));
    if (!lease_of(slot)->is_tracked(slot.number) && needs_a_copy(slot, side))
      lease_->expect_copy(slot.number);
  }
  if (!lease_->try_to_open(queue_)) return false;
  if (home_lease_ != nullptr && !home_lease_->try_to_open(backend(Side::host).default_queue())) {
    settle_unstarted();
    return false;
  }
  for (Slot& slot : *this) {
    slot.region = &lease_of(slot)->region(slot.number);
    point_at(slot, *slot.region);
  }
  return true;
}

void Binding::stage(bool keep_values) {
  const Side side = side_of(queue_.space);
  bool in_place = true;
  for (const Slot& slot : *this) {
    touches_shared_memory_ |= is_shared(slot.region->memory);
    in_place &= obstacle_for(*slot.region, *slot.demand, side) == Obstacle::none;
  }
  if (in_place && map_outputs_are_apart(begin(), end())) return;

  std::vector<Use> uses;
  uses.reserve(count_);
  for (const Slot& slot : *this) {
    Region region = *slot.region;
    if (region.size() == 0) continue;
    if (side != Side::host) region.memory = actual_memory(region);
    touches_shared_memory_ |= is_shared(region.memory);
    const Access access = access_of(slot, keep_values);
    uses.push_back({&slot, region, obstacle_for(region, *slot.demand, side),
                    access != Access::overwrite, access != Access::in,
                    lease_ != nullptr && (lease_of(slot)->is_tracked(slot.number) ||
                                          stands_in_for_a_sync(slot, side))});
  }
  staging_ =
      std::make_unique<Staging>(workunit_, queue_, std::move(uses),
                                Streaming{map_points_, fit_ != Fit::all, fit_ == Fit::too_little});
}

/// A conversion may be reading an Array on the queue already.
void Binding::settle_unstarted() {
  if (lease_ != nullptr) lease_->finish(Written::nothing);
  if (home_lease_ != nullptr) home_lease_->finish(Written::nothing);
  drop_arrangements();
}

void Binding::settle(bool succeeded) {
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
    attempt([&] { backend(side_of(queue_.space)).wait(queue_); });
  for (Lease* lease : {lease_.get(), home_lease_.get()}) {
    if (lease != nullptr) attempt([&] { lease->finish(succeeded ? Written::all : Written::part); });
  }
  if (results_ != nullptr) attempt([&] { results_->accept(); });  // on top of the kernel's writes
  drop_arrangements();
  if (failure) std::rethrow_exception(failure);
}

void Binding::drop_arrangements() noexcept {
  checks_.reset();
  staging_.reset();
  home_lease_.reset();
  lease_.reset();
}

}  // namespace wherry::detail
