#include "tracking/eviction_line.hpp"

#include "tracking/storage.hpp"

namespace wherry::detail {
namespace {

// Never destroyed: a static Array goes after other statics.
std::list<Storage*>& least_recent_first(Side side) {
  static auto* const lists = new std::array<std::list<Storage*>, side_count>;
  return (*lists)[static_cast<int>(side)];
}

}  // namespace

void send_to_back_of_line(Storage& storage, Side side) {
  if (const auto& place = storage.places[static_cast<int>(side)]) {
    std::list<Storage*>& line = least_recent_first(side);
    line.splice(line.end(), line, *place);
  }
}

bool claim_for_eviction(Side side, Claim& claim) {
  const std::lock_guard lock(claims_mutex);
  bool may_free_up = false;
  for (Storage* storage : least_recent_first(side)) {
    bool is_ours = false;
    bool is_theirs = false;
    for (const Claim* other : storage->claims) {
      if (other->hold == Hold::guard) continue;
      if (other->thread != claim.thread)
        is_theirs = true;
      else if (!other->is_served_by_host)
        is_ours = true;
    }
    if (is_ours) continue;
    if (!is_theirs) {
      storage->claims.reserve(storage->claims.size() + 1);
      claim.storage = storage->weak_from_this().lock();  // null if it is being destroyed
    }
    if (claim.storage != nullptr) {
      claim.part = storage->whole();
      storage->claims.push_back(&claim);
      return false;
    }
    may_free_up = true;
  }
  return may_free_up;
}

void note_replica(Storage& storage, Side side) {
  const std::lock_guard lock(claims_mutex);
  std::list<Storage*>& line = least_recent_first(side);
  auto& place = storage.places[static_cast<int>(side)];
  if (!place) place = line.insert(line.end(), &storage);
}

void forget_replica(Storage& storage, Side side) noexcept {
  const std::lock_guard lock(claims_mutex);
  auto& place = storage.places[static_cast<int>(side)];
  if (place) least_recent_first(side).erase(*place);
  place.reset();
}

}  // namespace wherry::detail
