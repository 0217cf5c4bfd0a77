#pragma once

// Most launches use their borrowed data in place, and a claim would double their cost. Such a
// launch only publishes itself, and the rare call that works on a copy looks for it.

#include "tracking/claims.hpp"

namespace wherry::detail {

class Binding;

/// Returns false if the launch has to claim its data after all. A thread publishes one at a time.
bool try_to_publish(const Binding& launch);
void unpublish() noexcept;

/// Whether another thread's published launch is in the way. The caller holds `claims_mutex`, and
/// has counted the claim in `exclusive_claim_count`.
bool meets_unclaimed_use(const Claim& claim);

}  // namespace wherry::detail
