#include "memory/direct_results.hpp"

#include "memory/tracking/residents.hpp"
#include "memory/tracking/storage.hpp"

namespace wherry::detail {

DirectResults::~DirectResults() {
  for (Entry& entry : entries_) {
    Claim& claim = entry.claims.front();
    if (claim.storage != nullptr) claim.storage->release(claim);
    drop_claims(entry.claims);
  }
}

void DirectResults::expect(const Region& result, const Queue& queue) {
  const Residence home = residence_of(result, nullptr, &user_);
  if (home.storage != nullptr && home.reach.shape.bytes() != result.bytes()) {
    throw AccessError(user_.describe() + " has a result that covers only parts of elements, and " +
                      home.storage->describe_residence() + ". Use a variable of its own.");
  }
  Entry& entry = entries_.emplace_back(Entry{result.data, queue, lone_write_claim(user_)});
  Claim& claim = entry.claims.front();
  claim.hold = Hold::result;
  claim.storage = home.storage;
  claim.part = home.storage != nullptr ? home.reach
                                       : Part{reinterpret_cast<std::intptr_t>(result.data), result};

  while (!try_to_claim(entry.claims)) give_way();
  if (claim.storage != nullptr) claim.storage->expect_result(claim, queue);
}

void DirectResults::note_written(const Region& result) {
  for (Entry& entry : entries_) entry.is_written |= entry.data == result.data;
}

void DirectResults::accept() {
  for (Entry& entry : entries_) {
    Claim& claim = entry.claims.front();
    if (entry.is_written && claim.storage != nullptr)
      claim.storage->accept_result(claim, entry.queue);
  }
}

}  // namespace wherry::detail
