#include "tracking/lease.hpp"

#include "base/invariant.hpp"
#include "base/per_thread.hpp"
#include "tracking/call_trace.hpp"
#include "tracking/eviction.hpp"
#include "tracking/loan.hpp"
#include "tracking/location.hpp"
#include "tracking/memory_wait.hpp"
#include "tracking/storage.hpp"
#include "transfer/geometry.hpp"

namespace wherry::detail {

void Lease::swap_with(Spare& spare) noexcept {
  spare.entries.swap(entries_);
  spare.claims.swap(claims_);
}

Lease::Lease(const Label& user, const Queue& queue, Hold hold)
    : user_(&user), queue_(queue), hold_(hold) {
  swap_with(PerThread<Spare>::own());
}

Lease::~Lease() {
  close();
  entries_.clear();
  claims_.clear();
  if (Spare* const spare = PerThread<Spare>::own_if_any()) swap_with(*spare);
}

int Lease::add(Source& source, Access access, bool stays_home) {
  for (int number = 0; number < size(); ++number) {
    if (entries_[number].source == &source && entries_[number].access == access) return number;
  }
  return add_on(stays_home ? Side::host : side_of(queue_.space), source, access);
}

int Lease::add_on(Side side, Source& source, Access access) {
  WHERRY_ASSERT(!is_claimed_);  // claims on record must not move
  Loan::reconcile(*user_, source, side, access != Access::in);
  Claim& claim = claims_.emplace_back();
  claim.writes = access != Access::in;
  claim.hold = hold_;
  claim.side = side;
  claim.user = user_;
  claim.thread = std::this_thread::get_id();
  entries_.emplace_back(source, access);
  find(size() - 1);
  return size() - 1;
}

void Lease::add_result(Source& source) {
  Entry& entry = entries_[add_on(side_holding(source.shape().memory), source, Access::overwrite)];
  entry.is_result = true;
  claims_.back().is_served_by_host =
      true;  // until the kernel is due, it may be evicted to make room
  if (!entry.needs_values) return;
  throw AccessError(user_->describe() + " has a result that covers only parts of elements, and " +
                    describe_resident(*claims_.back().storage) + ". Use a variable of its own.");
}

void Lease::note_result_written(const Region& result) {
  for (Entry& entry : entries_)
    entry.has_result |= entry.is_result && entry.region.data == result.data;
}

void Lease::find(int number) {
  Entry& entry = entries_[number];
  Claim& claim = claims_[number];
  claim.storage = nullptr;
  claim.grid_version = -1;
  ResidentPart home;
  const Part& part = locate(*entry.source, claim, user_, home);
  entry.offset = part.offset;
  entry.region = part.shape;
  claim.works_on_a_copy |= claim.storage == nullptr && !reaches(claim.side, part.shape.memory);
  // What is claimed beyond the source's own elements counts as written too, so it has to be here.
  entry.needs_values =
      entry.access != Access::overwrite || claim.part.shape.bytes() != part.shape.bytes();
}

/// Accessors that overlap share one copy, if any of them needs one.
void Lease::spread_copies() {
  for (bool has_spread = true; std::exchange(has_spread, false);) {
    for (const Claim& copied : claims_) {
      if (!copied.works_on_a_copy) continue;
      for (Claim& other : claims_) {
        if (other.works_on_a_copy || !(copied.writes || other.writes)) continue;
        if (share_elements(copied, other)) has_spread = other.works_on_a_copy = true;
      }
    }
  }
}

/// A DualView's parts use whichever half is current, so the whole must sync before any is acquired.
void Lease::sync_related_duals() {
  for (const Entry& entry : entries_) {
    if (!entry.source->is_dual()) continue;
    const auto is_related = [&](const Entry& other) {
      return other.source != entry.source && other.source->is_dual() &&
             overlap(other.source->shape(), entry.source->shape());
    };
    if (std::any_of(entries_.begin(), entries_.end(), is_related)) {
      as_dual(*entry.source).acquire(queue_, *user_, true);
    }
  }
}

void Lease::acquire(int number) {
  Entry& entry = entries_[number];
  Claim& claim = claims_[number];
  const Queue queue = queue_for(claim.side, queue_);
  const bool only_reads =
      (hold_ == Hold::read || hold_ == Hold::guard) && claim.side == Side::host && !claim.writes;
  if (only_reads && claim.storage != nullptr && same_pattern(claim.part.shape, entry.region)) {
    entry.packed = claim.storage->packed_for_host(claim);
  }
  if (entry.packed != nullptr) {
    entry.region = entry.packed->region;
  } else if (claim.storage != nullptr) {
    entry.region.data = claim.storage->acquire(claim, queue, entry.needs_values) + entry.offset;
    entry.region.memory = own_memory(claim.side);
    claim.is_served_by_host = claim.side == Side::host;
  } else if (entry.source->is_dual()) {
    entry.region = as_dual(*entry.source).acquire(queue, *user_, entry.needs_values);
  }
  // Nothing says which streams are still using borrowed data.
  if (claim.works_on_a_copy && claim.storage == nullptr && entry.region.memory == Memory::device &&
      entry.region.size() > 0 && (claim.side != Side::device || claim.writes)) {
    backend(Side::device).wait_for_other_queues();
  }
}

void Lease::acquire_for_graph(int number) {
  Entry& entry = entries_[number];
  Claim& claim = claims_[number];
  if (claim.storage != nullptr) {
    entry.region.data = claim.storage->acquire_for_graph(claim, queue_) + entry.offset;
    entry.region.memory = Memory::device;
  } else if (entry.source->is_dual()) {
    DualSource& dual = as_dual(*entry.source);
    if (!dual.is_current_on(Side::device))
      throw_captured(*user_, "sync the DualView " + dual.name());
    entry.region = dual.acquire(queue_, *user_, true);
  }
}

bool Lease::claim_and_acquire() {
  spread_copies();
  if (!try_to_claim(claims_)) return false;
  is_claimed_ = true;
  const auto is_retired = [](const Claim& claim) {
    return claim.storage != nullptr && claim.storage->is_retired();
  };
  if (std::any_of(claims_.begin(), claims_.end(), is_retired)) {  // by another thread, since `find`
    close();
    for (int number = 0; number < size(); ++number) find(number);
    return false;
  }
  try {
    is_captured_ = is_capturing(queue_);
    if (!is_captured_) sync_related_duals();
    for (int number = 0; number < size(); ++number) {
      if (entries_[number].is_result) continue;
      is_captured_&& claims_[number].side == Side::device ? acquire_for_graph(number)
                                                          : acquire(number);
    }
  } catch (...) {
    close();
    throw;
  }
  return true;
}

bool Lease::try_to_open() {
  try {
    return claim_and_acquire();
  } catch (const MemoryInUse&) {
    return false;
  }
}

void Lease::open() {
  for (int tries = 1; !waiting_for_memory([&] { return claim_and_acquire(); }); ++tries)
    back_off(tries);
}

void Lease::claim_exclusively() {
  for (const Entry& entry : entries_) {
    if (!Loan::any_includes(*entry.source)) continue;
    throw AccessError(user_->describe() + " cannot take " + entry.source->name() +
                      " inside a with_views that uses it.");
  }
  for (Claim& claim : claims_) claim.works_on_a_copy = true;  // so it waits for uses in place too
  for (int tries = 1; !try_to_claim(claims_); ++tries) back_off(tries);
  is_claimed_ = true;
}

void Lease::record(int number, Written by_writer) {
  const Entry& entry = entries_[number];
  Claim& claim = claims_[number];
  const bool is_due = by_writer == Written::about_to;
  if (is_due ? !claim.writes : entry.is_result && !entry.has_result) return;
  claim.is_served_by_host &= entry.needs_values;  // an eviction would undo the write
  const Written written = entry.has_result ? Written::all
                          : claim.writes   ? by_writer
                                           : Written::nothing;
  const Queue queue = queue_for(claim.side, queue_);
  if (claim.storage != nullptr) {
    if (entry.is_result && is_due) claim.storage->acquire_for_result(claim, queue);
    claim.storage->record(claim, queue, written, is_captured_);
  } else if (entry.source->is_dual()) {
    as_dual(*entry.source).record(queue, written);
  }
}

void Lease::record(Written by_writers) {
  for (int number = 0; number < size(); ++number) record(number, by_writers);
}

void Lease::tell(CallTrace& trace) const {
  for (int number = 0; number < size(); ++number) {
    const Entry& entry = entries_[number];
    if (entry.source->is_dual()) KernelTrace::note_obstacle("it has to sync a DualView");
    if (entry.region.memory != Memory::device && entry.region.size() > 0)
      KernelTrace::note_obstacle("it uses memory that is not the device's own");
    trace.uses.push_back({share_or_empty(entry.source, 0, 0), entry.access, entry.region});
  }
}

void Lease::finish(Written by_writers, const void* instance) {
  if (!is_claimed_) return;
  record(by_writers);
  if (CallTrace* const trace = CallTrace::of_this_call()) tell(*trace);
  // The next to claim the data may be on another stream, and must find the copy back done.
  const auto is_copied_back = [](const Claim& claim) {
    return claim.writes && claim.works_on_a_copy && claim.part.shape.memory == Memory::device;
  };
  if (!is_captured_ && std::any_of(claims_.begin(), claims_.end(), is_copied_back))
    backend(side_of(queue_.space)).wait_for_other_queues();
  close(instance);
}

void Lease::close(const void* instance) noexcept {
  if (std::exchange(is_claimed_, false)) release_claims(claims_, instance);
}

void make_current(Source& source, const Queue& queue, const Label& user, Hold hold) {
  Lease lease(user, queue, hold);
  lease.add(source, Access::in);
  lease.open();
  lease.finish(Written::nothing);
}

}  // namespace wherry::detail
