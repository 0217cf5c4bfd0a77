#include "memory/direct_results.hpp"

#include "memory/tracking/residents.hpp"
#include "memory/tracking/storage.hpp"

namespace wherry::detail {

void expect_result(const Region& result, const Queue& queue, const Label& user) {
  const Residence home = residence_of(result, nullptr, &user);
  if (home.storage != nullptr && home.reach.shape.bytes() != result.bytes()) {
    throw AccessError(user.describe() + " has a result that covers only parts of elements, and " +
                      home.storage->describe_residence() + ". Use a variable of its own.");
  }
  std::vector<Claim> claims = lone_write_claim(user);
  Claim& claim = claims.front();
  claim.storage = home.storage;
  claim.part = home.storage != nullptr ? home.reach
                                       : Part{reinterpret_cast<std::intptr_t>(result.data), result};

  if (try_to_claim(claims)) drop_claims(claims);  // only to hear of a guard
  if (home.storage != nullptr) home.storage->expect_result(queue);
}

void accept_result(const Region& result, const Queue& queue, const Label& user) {
  const Residence home = residence_of(result, nullptr, &user);
  if (home.storage != nullptr) home.storage->accept_result(home.reach, queue, user);
}

}  // namespace wherry::detail
