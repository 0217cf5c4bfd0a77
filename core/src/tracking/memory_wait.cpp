#include "tracking/memory_wait.hpp"

#include <algorithm>
#include <map>

#include "tracking/claims.hpp"

namespace wherry::detail {
namespace {

using Clock = std::chrono::steady_clock;

/// A thread between two tries. It gives nothing up until a try succeeds.
struct Waiter {
  Clock::time_point since;
  Holders waits_for;
};
using Waiters = std::map<std::thread::id, Waiter>;

/// Whether all wait only for each other, and some for `thread`.
bool is_deadlock(const Waiters& waiters, std::thread::id thread) {
  bool is_awaited = false;
  for (const auto& [id, waiter] : waiters) {
    for (const std::thread::id holder : waiter.waits_for) {
      if (waiters.count(holder) == 0) return false;
      is_awaited |= holder == thread;
    }
  }
  return is_awaited;
}

}  // namespace

void wait_for_memory(const MemoryInUse& shortage, Clock::time_point tried_at, int tries) {
  static std::mutex mutex;
  static Waiters& waiters = *new Waiters;  // never destroyed: a static's destructor may call
  const std::thread::id self = std::this_thread::get_id();
  Holders holders = shortage.holders;

  std::unique_lock lock(mutex);
  // One that was trying too may have held the memory for its try only.
  const auto was_trying = [&](std::thread::id holder) {
    const auto found = waiters.find(holder);
    return found == waiters.end() || found->second.since >= tried_at;
  };
  std::replace_if(holders.begin(), holders.end(), was_trying, std::thread::id());
  waiters[self] = {Clock::now(), std::move(holders)};
  const bool gives_up = is_deadlock(waiters, self);
  if (!gives_up) {
    lock.unlock();
    back_off(tries);
    lock.lock();
  }
  waiters.erase(self);
  if (gives_up) throw OutOfMemory(shortage);
}

}  // namespace wherry::detail
