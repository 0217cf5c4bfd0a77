#pragma once

// Why Wherry's own waits cannot form a cycle. A launch takes its instance, and then all of its
// claims or none; it lets the instance go before it waits for a claim. Two kinds of call do wait
// while they hold data: a `with_views`, whose body may wait for anything and so is admitted alone,
// and a component's call. That waits for instances, a device's before the host's, and for memory,
// of which it has been granted its share. If that was too little, `wait_for_memory` ends one call.

#include <mutex>
#include <wherry/space/detail/queue.hpp>

namespace wherry::detail {

/// `emulated` runs on one of the others.
constexpr Space real_space_of(const Queue& queue) {
  if (queue.space != Space::emulated) return queue.space;
  return config::kokkos_has_serial && !queue.is_threaded ? Space::serial : Space::openmp;
}

/// Kokkos's instances are not all safe for two threads at once.
std::unique_lock<std::recursive_mutex> lock_instance(const Queue& queue);

/// No other thread is inside a launch while it lives.
class AllInstancesLock {
 public:
  AllInstancesLock();
  ~AllInstancesLock();
  AllInstancesLock(const AllInstancesLock&) = delete;
  AllInstancesLock& operator=(const AllInstancesLock&) = delete;
};

/// For its scope, the thread is in a call that waits while it holds data. Such calls run side by
/// side as long as their shares add up to at most 1. One inside another needs no share of its own.
class MemoryShare {
 public:
  explicit MemoryShare(double share);
  ~MemoryShare();
  MemoryShare(const MemoryShare&) = delete;
  MemoryShare& operator=(const MemoryShare&) = delete;

 private:
  std::int64_t parts_ = 0;
};

}  // namespace wherry::detail
