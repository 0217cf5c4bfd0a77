#include "tracking/claims.hpp"

#include <algorithm>
#include <chrono>
#include <utility>
#include <wherry/diagnostics/error.hpp>

#include "base/invariant.hpp"
#include "tracking/in_place.hpp"
#include "tracking/storage.hpp"

namespace wherry::detail {
namespace {

// Never destroyed: a static Array goes after other statics.
std::vector<const Claim*>& borrowed_claims() {
  static auto* const claims = new std::vector<const Claim*>;
  return *claims;
}

std::vector<const Claim*>& rivals_of(const Claim& claim) {
  return claim.storage != nullptr ? claim.storage->claims : borrowed_claims();
}

bool is_dual(const Claim& claim) { return claim.source != nullptr && claim.source->is_dual(); }

/// A DualView's sync is a copy too.
bool copies_borrowed_data(const Claim& claim) {
  return claim.storage == nullptr && (claim.works_on_a_copy || is_dual(claim));
}

[[noreturn]] void throw_guard_conflict(const Claim& claim, const Claim& guard) {
  const CallSite& site = guard.user->site();
  throw GuardConflict(claim.user->describe() + (claim.writes ? " would change " : " would read ") +
                      guard.source->name() + " while the " + guard.user->text() +
                      " guard taken at " + site.text() +
                      " is alive. End the guard's scope first, or call its release().");
}

/// Calls that use borrowed data in place run side by side, as they do under Kokkos.
bool take_turns(const Claim& a, const Claim& b) {
  if (a.thread == b.thread) return false;
  if (!a.writes && !b.writes) return is_dual(a) && is_dual(b);  // either may clear its flags
  return a.storage != nullptr || copies_borrowed_data(a) || copies_borrowed_data(b);
}

bool must_wait(const Claim& claim) {
  bool waits = false;
  for (const Claim* rival : rivals_of(claim)) {
    WHERRY_ASSERT(rival != &claim && rival->storage == claim.storage);
    if (rival->hold != Hold::guard) {
      waits = waits || (take_turns(claim, *rival) && share_elements(claim, *rival));
    } else if ((claim.writes || rival->writes) && share_elements(claim, *rival) &&
               (claim.hold == Hold::call || claim.hold == Hold::guard || rival->works_on_a_copy)) {
      throw_guard_conflict(claim, *rival);
    }
  }
  return waits;
}

void drop(Claim& claim) noexcept {
  std::vector<const Claim*>& list = rivals_of(claim);
  list.erase(std::remove(list.begin(), list.end(), &claim), list.end());
  if (std::exchange(claim.is_counted, false)) --exclusive_claim_count;
}

/// Returns false if a launch that has no claims is in the way.
bool try_to_add(Claim& claim) {
  rivals_of(claim).push_back(&claim);
  if (claim.storage != nullptr) {
    claim.storage->places[static_cast<int>(claim.side)].note_use();
    claim.storage->close();
    return !meets_use_in_place(claim);
  }
  claim.is_counted = claim.hold == Hold::guard || copies_borrowed_data(claim);
  if (claim.is_counted) ++exclusive_claim_count;
  return !copies_borrowed_data(claim) || !meets_use_in_place(claim);
}

}  // namespace

std::vector<Claim> lone_write_claim(const Label& user) {
  std::vector<Claim> claims(1);
  claims.front().writes = true;
  claims.front().user = &user;
  claims.front().thread = std::this_thread::get_id();
  return claims;
}

bool share_elements(const Claim& a, const Claim& b) {
  return a.storage == b.storage && overlap(a.part, b.part);
}

bool try_to_claim(std::vector<Claim>& claims) {
  const std::lock_guard lock(claims_mutex);
  if (std::any_of(claims.begin(), claims.end(), must_wait)) return false;
  try {
    if (std::all_of(claims.begin(), claims.end(), try_to_add)) return true;
  } catch (...) {
    std::for_each(claims.begin(), claims.end(), drop);
    throw;
  }
  std::for_each(claims.begin(), claims.end(), drop);
  return false;
}

void release_claims(std::vector<Claim>& claims, const void* instance) noexcept {
  for (Claim& claim : claims) {
    if (claim.storage != nullptr) claim.storage->release(claim);
  }
  const std::lock_guard lock(claims_mutex);
  for (Claim& claim : claims) {
    WHERRY_ASSERT(std::count(rivals_of(claim).begin(), rivals_of(claim).end(), &claim) == 1);
    drop(claim);
    Storage* const storage = claim.storage.get();
    if (instance != nullptr && storage != nullptr && storage->claims.empty() &&
        !is_used_in_place(*storage))
      storage->open_to(instance, claim.side);
  }
  WHERRY_ASSERT(exclusive_claim_count >= 0 &&
                (exclusive_claim_count == 0 || !borrowed_claims().empty()));
}

void note_copy(Claim& claim) {
  const std::lock_guard lock(claims_mutex);
  claim.works_on_a_copy = true;
}

void back_off(int tries) { std::this_thread::sleep_for(std::chrono::microseconds(20) * tries); }

bool is_registered(const Claim& claim) {
  const std::lock_guard lock(claims_mutex);
  return std::count(rivals_of(claim).begin(), rivals_of(claim).end(), &claim) == 1;
}

std::vector<Part> claimed_parts(const Storage& storage) {
  const std::lock_guard lock(claims_mutex);
  std::vector<Part> parts;
  parts.reserve(storage.claims.size());
  for (const Claim* claim : storage.claims) parts.push_back(claim->part);
  return parts;
}

std::vector<Part> parts_being_written(const Storage& storage) {
  const std::lock_guard lock(claims_mutex);
  std::vector<Part> parts;
  for (const Claim* claim : storage.claims) {
    if (claim->is_writing) parts.push_back(claim->part);
  }
  return parts;
}

}  // namespace wherry::detail
