#include "tracking/lease.hpp"

#include <wherry/memory/detail/binding.hpp>

#include "tracking/eviction.hpp"
#include "tracking/storage.hpp"
#include "tracking/whereabouts.hpp"
#include "transfer/geometry.hpp"
#include "transfer/overlap.hpp"

namespace wherry::detail {

/// Each thread keeps the room of its last lease, since allocating it would be much of a launch.
struct Lease::Spare {
  static inline thread_local bool is_gone = false;  // a static Resident may come later still
  ~Spare() { is_gone = true; }

  std::vector<Entry> entries;
  std::vector<Claim> claims;
};

void Lease::swap_with_spare() noexcept {
  if (Spare::is_gone) return;
  thread_local Spare spare;
  spare.entries.swap(entries_);
  spare.claims.swap(claims_);
}

Lease::Lease(const Label& user, Side side, Hold hold) : user_(user), side_(side), hold_(hold) {
  swap_with_spare();
}

Lease::~Lease() {
  close();
  entries_.clear();
  claims_.clear();
  swap_with_spare();
}

int Lease::add(Source& source, Access access) {
  const auto count = static_cast<int>(entries_.size());
  for (int number = 0; number < count; ++number) {
    if (entries_[number].source == &source && entries_[number].access == access) return number;
  }
  Binding::reconcile_with_lenders(user_, source, side_, access != Access::in);
  Claim& claim = claims_.emplace_back();
  claim.writes = access != Access::in;
  claim.hold = hold_;
  claim.side = side_;
  claim.user = &user_;
  claim.thread = std::this_thread::get_id();
  entries_.emplace_back(source, access);
  find(count);
  return count;
}

void Lease::find(int number) {
  Entry& entry = entries_[number];
  Claim& claim = claims_[number];
  claim.storage = nullptr;
  claim.grid_version = -1;
  Residence home;
  const Part& part = locate(*entry.source, claim, &user_, home);
  entry.offset = part.offset;
  entry.region = part.shape;
  claim.works_on_a_copy |= claim.storage == nullptr && !reaches(side_, part.shape.memory);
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
      as_dual(*entry.source).acquire(queue_, user_, true);
    }
  }
}

void Lease::acquire(int number) {
  Entry& entry = entries_[number];
  Claim& claim = claims_[number];
  const bool only_looks =
      (hold_ == Hold::look || hold_ == Hold::guard) && side_ == Side::host && !claim.writes;
  if (only_looks && claim.storage != nullptr && same_pattern(claim.part.shape, entry.region)) {
    entry.packed = claim.storage->packed_for_host(claim);
  }
  if (entry.packed != nullptr) {
    entry.region = entry.packed->region;
  } else if (claim.storage != nullptr) {
    entry.region.data = claim.storage->acquire(claim, queue_, entry.needs_values) + entry.offset;
    entry.region.memory = own_memory(side_);
    claim.is_served_by_host = side_ == Side::host;
  } else if (entry.source->is_dual()) {
    entry.region = as_dual(*entry.source).acquire(queue_, user_, entry.needs_values);
  }
  // Nothing says which streams are still using borrowed data.
  if (claim.works_on_a_copy && claim.storage == nullptr && entry.region.memory == Memory::device &&
      entry.region.size() > 0 && (side_ != Side::device || claim.writes)) {
    backend(Side::device).wait_for_other_queues();
  }
}

void Lease::acquire_for_graph(int number) {
  Entry& entry = entries_[number];
  Claim& claim = claims_[number];
  if (claim.storage != nullptr) {
    entry.region.data = claim.storage->acquire_for_graph(claim, queue_) + entry.offset;
    entry.region.memory = own_memory(side_);
  } else if (entry.source->is_dual()) {
    DualSource& dual = as_dual(*entry.source);
    if (!dual.is_current_on(side_)) throw_captured(user_, "sync the DualView " + dual.name());
    entry.region = dual.acquire(queue_, user_, true);
  }
}

bool Lease::try_to_open(const Queue& queue) {
  spread_copies();
  if (!try_to_claim(claims_)) return false;
  is_claimed_ = true;
  const auto is_retired = [](const Claim& claim) {
    return claim.storage != nullptr && claim.storage->is_retired();
  };
  if (std::any_of(claims_.begin(), claims_.end(), is_retired)) {  // by another thread, since `find`
    close();
    for (int number = 0; number < static_cast<int>(entries_.size()); ++number) find(number);
    return false;
  }
  queue_ = queue;
  try {
    is_captured_ = is_capturing(queue);
    if (!is_captured_) sync_related_duals();
    for (int number = 0; number < static_cast<int>(entries_.size()); ++number)
      is_captured_ ? acquire_for_graph(number) : acquire(number);
  } catch (const Crowded&) {
    close();
    return false;
  } catch (...) {
    close();
    throw;
  }
  return true;
}

void Lease::open(const Queue& queue) {
  for (int tries = 1; !try_to_open(queue); ++tries) give_way(tries);
}

void Lease::claim_exclusively() {
  for (const Entry& entry : entries_) {
    if (!Binding::is_lent(*entry.source)) continue;
    throw AccessError(user_.describe() + " cannot take " + entry.source->name() +
                      " inside a with_views that uses it.");
  }
  for (Claim& claim : claims_) claim.works_on_a_copy = true;  // so it waits for uses in place too
  for (int tries = 1; !try_to_claim(claims_); ++tries) give_way(tries);
  is_claimed_ = true;
}

void Lease::record(int number, Written by_writer) {
  Claim& claim = claims_[number];
  if (!claim.writes && by_writer == Written::about_to) return;
  claim.is_served_by_host &= entries_[number].needs_values;  // an eviction would undo the write
  const Written written = claim.writes ? by_writer : Written::nothing;
  if (claim.storage != nullptr) {
    claim.storage->record(claim, queue_, written, is_captured_);
  } else if (Source& source = *entries_[number].source; source.is_dual()) {
    as_dual(source).record(queue_, written);
  }
}

void Lease::record(Written by_writers) {
  for (int number = 0; number < static_cast<int>(entries_.size()); ++number)
    record(number, by_writers);
}

void Lease::finish(Written by_writers) {
  if (!is_claimed_) return;
  record(by_writers);
  // The next to claim the data may be on another stream, and must find the copy back done.
  const auto is_copied_back = [](const Claim& claim) {
    return claim.writes && claim.works_on_a_copy && claim.part.shape.memory == Memory::device;
  };
  if (!is_captured_ && std::any_of(claims_.begin(), claims_.end(), is_copied_back))
    backend(side_).wait_for_other_queues();
  close();
}

void Lease::close() noexcept {
  if (!std::exchange(is_claimed_, false)) return;
  release_claims(claims_);
}

void make_current(Source& source, const Queue& queue, const Label& user, Hold hold) {
  Lease lease(user, side_of(queue.space), hold);
  lease.add(source, Access::in);
  lease.open(queue);
  lease.finish(Written::nothing);
}

}  // namespace wherry::detail
