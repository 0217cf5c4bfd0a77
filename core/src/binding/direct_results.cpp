#include "binding/direct_results.hpp"

#include <wherry/memory/detail/binding.hpp>

#include "tracking/sources/residents.hpp"
#include "tracking/storage.hpp"

namespace wherry::detail {

Claim DirectResults::claim_for(const Region& result) const {
  const Residence home = residence_of(result, nullptr, &user_);
  if (home.storage != nullptr && home.reach.shape.bytes() != result.bytes()) {
    throw AccessError(user_.describe() + " has a result that covers only parts of elements, and " +
                      describe_residence(*home.storage) + ". Use a variable of its own.");
  }
  Claim claim = lone_write_claim(user_).front();
  claim.storage = home.storage;
  claim.part = home.storage != nullptr ? home.reach
                                       : Part{reinterpret_cast<std::intptr_t>(result.data), result};
  claim.is_served_by_host = true;  // until `expect`, the launch may evict it to make room
  return claim;
}

bool DirectResults::try_to_claim(const Queue& queue) {
  queue_ = queue;
  claims_.clear();
  for (const Entry& entry : entries_) {
    const Side side = side_holding(entry.region.memory);
    Binding::reconcile_with_lenders(user_, Source(entry.region, "a result"), side, true);
    claims_.push_back(claim_for(entry.region));
  }
  return detail::try_to_claim(claims_);
}

void DirectResults::drop() noexcept {
  release_claims(claims_);
  claims_.clear();
}

void DirectResults::expect() {
  for (Claim& claim : claims_) {
    claim.is_served_by_host = false;
    if (claim.storage == nullptr) continue;
    const Queue at_home = queue_for(claim.storage->home(), queue_);
    claim.storage->acquire_for_result(claim, at_home);
    claim.storage->record(claim, at_home, Written::about_to, false);
  }
}

void DirectResults::note_written(const Region& result) {
  for (Entry& entry : entries_) entry.is_written |= entry.region.data == result.data;
}

void DirectResults::accept() {
  for (std::size_t i = 0; i < claims_.size(); ++i) {
    Claim& claim = claims_[i];
    if (std::exchange(entries_[i].is_written, false) && claim.storage != nullptr) {
      claim.storage->record(claim, queue_for(claim.storage->home(), queue_), Written::all, false);
    }
  }
}

}  // namespace wherry::detail
