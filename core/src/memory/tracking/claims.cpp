#include "memory/tracking/claims.hpp"

#include <algorithm>
#include <chrono>
#include <wherry/diagnostics/error.hpp>

#include "memory/tracking/eviction_line.hpp"
#include "memory/tracking/storage.hpp"

namespace wherry::detail {
namespace {

// Never destroyed: a static Array goes after other statics.
std::vector<const Claim*>& borrowed_guards() {
  static auto* const guards = new std::vector<const Claim*>;
  return *guards;
}

std::vector<const Claim*>& rivals_of(const Claim& claim) {
  return claim.storage != nullptr ? claim.storage->claims : borrowed_guards();
}

bool is_listed(const Claim& claim) { return claim.storage != nullptr || claim.hold == Hold::guard; }

[[noreturn]] void throw_guard_in_the_way(const Claim& claim, const Claim& guard) {
  const Site& site = guard.user->site();
  throw GuardInTheWay(claim.user->describe() + (claim.writes ? " would change " : " would read ") +
                      guard.source->name() + " while the " + guard.user->text() +
                      " guard taken at " + site.text() +
                      " is alive. End the guard's scope first, or call its release().");
}

bool must_wait(const Claim& claim) {
  bool waits = false;
  for (const Claim* rival : rivals_of(claim)) {
    if (!(claim.writes || rival->writes) || !share_elements(claim, *rival)) continue;
    if (rival->hold != Hold::guard) {
      waits |= rival->thread != claim.thread;
    } else if (claim.hold == Hold::call || claim.hold == Hold::guard || rival->works_on_a_copy) {
      throw_guard_in_the_way(claim, *rival);
    }
  }
  return waits;
}

void drop(const Claim& claim) noexcept {
  if (!is_listed(claim)) return;
  std::vector<const Claim*>& list = rivals_of(claim);
  list.erase(std::remove(list.begin(), list.end(), &claim), list.end());
  if (claim.storage == nullptr) borrowed_guard_count = static_cast<int>(list.size());
}

void add(const Claim& claim) {
  if (!is_listed(claim)) return;
  rivals_of(claim).push_back(&claim);
  if (claim.storage == nullptr) {
    ++borrowed_guard_count;
  } else {
    send_to_back_of_line(*claim.storage, claim.side);
  }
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
    std::for_each(claims.begin(), claims.end(), add);
  } catch (...) {
    std::for_each(claims.begin(), claims.end(), drop);
    throw;
  }
  return true;
}

void drop_claims(std::vector<Claim>& claims) noexcept {
  const std::lock_guard lock(claims_mutex);
  std::for_each(claims.begin(), claims.end(), drop);
}

void release_claims(std::vector<Claim>& claims) noexcept {
  for (Claim& claim : claims) {
    if (claim.storage != nullptr) claim.storage->release(claim);
  }
  drop_claims(claims);
}

void note_copy(Claim& claim) {
  const std::lock_guard lock(claims_mutex);
  claim.works_on_a_copy = true;
}

void give_way(int tries) { std::this_thread::sleep_for(std::chrono::microseconds(20) * tries); }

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
