#include "launch/locks.hpp"

#include <algorithm>
#include <condition_variable>

namespace wherry::detail {
namespace {

constexpr std::int64_t all_parts = 1 << 20;

/// In the order of arrival, so that small calls cannot keep a large one out.
struct MemoryShares {
  std::mutex mutex;
  std::condition_variable changed;
  std::int64_t parts = 0;
  std::uint64_t arrived = 0;
  std::uint64_t admitted = 0;
};

MemoryShares& memory_shares() {
  static auto* const all = new MemoryShares;  // never destroyed: a static's destructor may launch
  return *all;
}

thread_local bool is_admitted = false;

// Instances that land on one mutex only take turns where they need not.
constexpr std::size_t per_space = 61;
std::array<std::recursive_mutex, real_spaces.size() * per_space> instance_mutexes;

}  // namespace

std::unique_lock<std::recursive_mutex> lock_instance(const Queue& queue) {
  return std::unique_lock(
      instance_mutexes[number_of(real_space_of(queue)) * per_space + queue.id % per_space]);
}

AllInstancesLock::AllInstancesLock() {
  // It waits holding none, since the body of a `with_views` holds one and may want another.
  for (std::size_t held = 0; held < instance_mutexes.size();) {
    std::recursive_mutex& next = instance_mutexes[held];
    if (next.try_lock()) {
      ++held;
      continue;
    }
    while (held > 0) instance_mutexes[--held].unlock();
    const std::lock_guard waited_for(next);
  }
}

AllInstancesLock::~AllInstancesLock() {
  for (std::recursive_mutex& mutex : instance_mutexes) mutex.unlock();
}

MemoryShare::MemoryShare(double share) {
  if (is_admitted) return;
  MemoryShares& all = memory_shares();
  parts_ = std::max<std::int64_t>(static_cast<std::int64_t>(std::min(share, 1.0) * all_parts), 1);
  std::unique_lock lock(all.mutex);
  const std::uint64_t number = all.arrived++;
  all.changed.wait(lock, [&] { return all.admitted == number && all.parts + parts_ <= all_parts; });
  ++all.admitted;
  all.parts += parts_;
  is_admitted = true;
  all.changed.notify_all();
}

MemoryShare::~MemoryShare() {
  if (parts_ == 0) return;
  MemoryShares& all = memory_shares();
  const std::lock_guard lock(all.mutex);
  all.parts -= parts_;
  is_admitted = false;
  all.changed.notify_all();
}

}  // namespace wherry::detail
