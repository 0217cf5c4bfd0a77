#pragma once

// The order in which replicas leave a device: the least recently used first.

#include <map>

#include "base/relaxed.hpp"
#include "tracking/claims.hpp"
#include "transfer/buffer.hpp"

namespace wherry::detail {

using LruList = std::multimap<std::uint64_t, Storage*>;

/// A use only leaves a time stamp, which needs no lock. The list catches up when it is asked.
struct LruEntry {
  static inline Relaxed<std::uint64_t> clock;
  void note_use() { last_use = clock += 1; }

  Relaxed<std::uint64_t> last_use;
  std::optional<LruList::iterator> entry;
};

/// Claims all of the least recently used storage that has a replica on that side and is in no
/// call. Without one, `claim.storage` stays null, and the result has the other threads that may
/// soon let one go.
Holders claim_for_eviction(Side side, Claim& claim);

/// Lists the storage for eviction from that side, as the most recently used.
void note_replica(Storage& storage, Side side);
void forget_replica(Storage& storage, Side side) noexcept;

}  // namespace wherry::detail
