#pragma once

// Waiting for device memory that other threads' calls hold, while keeping what one has.

#include <chrono>

#include "transfer/buffer.hpp"

namespace wherry::detail {

/// Pauses after a try that began at `tried_at`. Throws a plain `OutOfMemory` instead, if the
/// threads that have the memory are waiting for this one's.
void wait_for_memory(const MemoryInUse& shortage, std::chrono::steady_clock::time_point tried_at,
                     int tries);

/// Calls `attempt` until it throws no `MemoryInUse`. It must take `lock_allocation` itself.
template <class Attempt>
auto waiting_for_memory(const Attempt& attempt) {
  std::chrono::steady_clock::time_point tried_at;  // not for the first try, which is the usual one
  for (int tries = 1;; ++tries) {
    try {
      return attempt();
    } catch (const MemoryInUse& shortage) {
      wait_for_memory(shortage, tried_at, tries);
    }
    tried_at = std::chrono::steady_clock::now();
  }
}

}  // namespace wherry::detail
