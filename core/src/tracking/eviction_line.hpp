#pragma once

// The order in which replicas leave a device: the least recently used first.

#include "tracking/claims.hpp"

namespace wherry::detail {

/// Claims all of the least recently used storage that has a replica on that side and is in no
/// call. Without one, `claim.storage` stays null, and the result says whether another thread's call
/// may soon let one go.
bool claim_for_eviction(Side side, Claim& claim);

/// Keeps the storage in line for eviction from that side, as the most recently used.
void note_replica(Storage& storage, Side side);
void forget_replica(Storage& storage, Side side) noexcept;

/// Counts as a use, if it is in that line. The caller holds `claims_mutex`.
void send_to_back_of_line(Storage& storage, Side side);

}  // namespace wherry::detail
