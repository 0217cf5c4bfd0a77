#include "tracking/unclaimed.hpp"

#include <algorithm>
#include <list>
#include <wherry/memory/detail/binding.hpp>

#include "tracking/sources/residents.hpp"

namespace wherry::detail {
namespace {

struct alignas(64) Publication {
  std::atomic<const Binding*> launch{nullptr};
  bool is_taken = false;
};

/// Under `claims_mutex`. Never destroyed: a static's destructor may launch.
std::list<Publication>& publications() {
  static auto* const all = new std::list<Publication>;
  return *all;
}

thread_local Publication* own_publication = nullptr;

[[gnu::cold, gnu::noinline]] Publication* take_publication() {
  thread_local const struct AtThreadExit {
    ~AtThreadExit() {
      const std::lock_guard lock(claims_mutex);
      if (own_publication != nullptr) std::exchange(own_publication, nullptr)->is_taken = false;
    }
  } at_thread_exit;
  const std::lock_guard lock(claims_mutex);
  std::list<Publication>& all = publications();
  auto free = std::find_if(all.begin(), all.end(), [](const auto& each) { return !each.is_taken; });
  if (free == all.end()) free = all.emplace(all.end());
  free->is_taken = true;
  return own_publication = &*free;
}

}  // namespace

// Each side stores before it loads what the other stores, so at least one sees the other.
bool try_to_publish(const Binding& launch) {
  Publication* const own = own_publication;
  (own != nullptr ? own : take_publication())->launch = &launch;
  // In this order: a new Resident is counted before its claim ends.
  if (exclusive_claim_count == 0 && !any_resident()) return true;
  unpublish();
  return false;
}

void unpublish() noexcept {
  own_publication->launch = nullptr;
  if (exclusive_claim_count == 0) return;
  const std::lock_guard lock(claims_mutex);  // until nobody looks at the launch any more
}

bool meets_unclaimed_use(const Claim& claim) {
  return std::any_of(publications().begin(), publications().end(), [&](const Publication& each) {
    const Binding* launch = &each != own_publication ? each.launch.load() : nullptr;
    return launch != nullptr && launch->is_in_the_way_of(claim.part.shape, claim.writes);
  });
}

}  // namespace wherry::detail
