#include <array>
#include <wherry/config.hpp>
#include <wherry/diagnostics/error.hpp>
#include <wherry/launch/detail/policy_checks.hpp>

#include "device/backend.hpp"
#include "device/host_threads.hpp"
#include "device/kernel_scope.hpp"
#include "device/profiler.hpp"
#include "placement/placement.hpp"
#include "tracking/claims.hpp"

namespace wherry::detail {
namespace {

Space real_space_of(const Queue& queue) {
  if (queue.space != Space::emulated) return queue.space;
  return config::kokkos_has_serial ? Space::serial : Space::openmp;
}

/// Instances that land on one mutex only take turns where they need not.
std::recursive_mutex& mutex_of(const Queue& queue) {
  constexpr std::size_t per_space = 61;
  static BySpace<std::array<std::recursive_mutex, per_space>> mutexes;
  return mutexes[real_space_of(queue)][queue.id % per_space];
}

/// User code may launch on a second instance while it holds the first. Letting one thread at a
/// time do that rules out a deadlock.
std::recursive_mutex user_code_mutex;

}  // namespace

Launch::Launch(const Label& label, const char* function) : workunit_{label, function} {
  require_host_code(label);
}

Launch::~Launch() = default;

void Launch::start(const Queue& queue, Work work) {
  if (real_space_of(queue) == Space::openmp && is_forked_child()) refuse_openmp_here(*this);
  backend(side_of(queue.space)).enter(queue);
  try {
    for (int tries = 1; !try_to_start(queue, work); ++tries) {
      instance_lock_.unlock();
      if (user_code_lock_) user_code_lock_.unlock();
      give_way(tries);
    }
  } catch (const OutOfMemory& lack) {
    if (placement_ != nullptr && placement_->give_up_device()) throw NoRoomWherePlaced(lack);
    throw;
  }
  if (placement_ != nullptr) placement_->kernel_begins(queue);
  if (work != Work::user_code) {
    return enter_kernel(label(), real_space_of(queue) == Space::openmp && !in_thread_team());
  }
  push_profiled_region(label());
  is_in_region_ = true;
  binding_.begin_lending();
}

/// Locks come before claims on data, and nobody waits for a claim with a lock that it took for
/// the same call. So no two threads wait for each other.
bool Launch::try_to_start(const Queue& queue, Work work) {
  if (work == Work::user_code) user_code_lock_ = std::unique_lock(user_code_mutex);
  instance_lock_ = std::unique_lock(mutex_of(queue));
  if (placement_ != nullptr) placement_->start();
  return binding_.bind(queue, work);
}

void Launch::stop(bool succeeded) {
  if (!instance_lock_) return;  // the first call threw
  leave_kernel();
  if (placement_ != nullptr && succeeded) placement_->kernel_is_queued();
  if (is_in_region_) pop_profiled_region();
  instance_lock_.unlock();
  if (user_code_lock_) user_code_lock_.unlock();
  binding_.finish(succeeded);
  if (placement_ != nullptr && succeeded) placement_->finish();
}

void Launch::require_no_capture(const Queue& queue) const {
  if (is_capturing(queue))
    throw_captured(label(), "wait for its result, and store it from the host");
}

void Launch::refuse(const std::string& cause) const {
  throw SpaceError(label().describe() + " " + cause);
}

}  // namespace wherry::detail
