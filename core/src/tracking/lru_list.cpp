#include "tracking/lru_list.hpp"

#include "tracking/in_place.hpp"
#include "tracking/storage.hpp"

namespace wherry::detail {
namespace {

// Never destroyed: a static Array goes after other statics.
LruList& lru_list_of(Side side) {
  static auto* const lines = new std::array<LruList, side_count>;
  return (*lines)[static_cast<int>(side)];
}

/// Whether it is in no call. If only other threads' calls are in the way, it adds those threads.
bool is_idle(Storage& storage, Holders& holders) {
  const std::size_t before = holders.size();
  for (const Claim* claim : storage.claims) {
    if (claim->hold == Hold::guard) continue;
    if (claim->thread != std::this_thread::get_id()) {
      holders.push_back(claim->thread);
    } else if (!claim->is_served_by_host) {
      holders.resize(before);
      return false;
    }
  }
  storage.close();
  if (is_used_in_place(storage)) holders.emplace_back();
  return holders.size() == before;
}

}  // namespace

Holders claim_for_eviction(Side side, Claim& claim) {
  const std::lock_guard lock(claims_mutex);
  LruList& list = lru_list_of(side);
  Holders holders;
  for (auto next = list.begin(); next != list.end();) {
    const auto [queued_at, storage] = *next++;
    LruEntry& place = storage->places[static_cast<int>(side)];
    if (const std::uint64_t last_use = place.last_use; last_use > queued_at) {
      auto node = list.extract(place.entry.value());
      node.key() = last_use;
      place.entry = list.insert(std::move(node));
      next = list.lower_bound(queued_at);
      continue;
    }
    if (!is_idle(*storage, holders)) continue;
    storage->claims.reserve(storage->claims.size() + 1);
    claim.storage = storage->weak_from_this().lock();
    if (claim.storage != nullptr) {
      claim.part = storage->whole();
      storage->claims.push_back(&claim);
      return {};
    }
    holders.emplace_back();  // some thread is destroying it
  }
  return holders;
}

void note_replica(Storage& storage, Side side) {
  const std::lock_guard lock(claims_mutex);
  LruEntry& place = storage.places[static_cast<int>(side)];
  place.note_use();
  if (!place.entry) place.entry = lru_list_of(side).emplace(place.last_use, &storage);
}

void forget_replica(Storage& storage, Side side) noexcept {
  const std::lock_guard lock(claims_mutex);
  auto& entry = storage.places[static_cast<int>(side)].entry;
  if (entry) lru_list_of(side).erase(*entry);
  entry.reset();
}

}  // namespace wherry::detail
