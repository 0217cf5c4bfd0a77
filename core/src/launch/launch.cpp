#include <array>
#include <wherry/config.hpp>
#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/mismatch.hpp>
#include <wherry/launch/detail/launch.hpp>

#include "launch/kernel_scope.hpp"
#include "space/backend.hpp"
#include "space/host_threads.hpp"
#include "space/runtime.hpp"

namespace wherry::detail {
namespace {

/// Instances that land on one mutex only take turns where they need not.
std::recursive_mutex& mutex_of(const Queue& queue) {
  constexpr std::size_t per_space = 61;
  static std::array<std::array<std::recursive_mutex, per_space>, 3> mutexes;
  const Space plain_host = config::kokkos_has_serial ? Space::serial : Space::openmp;
  const Space space = queue.space == Space::emulated ? plain_host : queue.space;
  return mutexes[static_cast<std::size_t>(space)][queue.id % per_space];
}

/// User code may launch on a second instance while it holds the first. Letting one thread at a
/// time do that rules out a deadlock.
std::recursive_mutex user_code_mutex;

}  // namespace

Launch::Launch(const Label& label, const char* function) : workunit_{label, function} {
  if (!kokkos_is_running()) {
    throw Error(label.describe() +
                " must be launched between Kokkos::initialize and Kokkos::finalize.");
  }
  static_cast<void>(current_mismatch());  // reports a bad WHERRY_MISMATCH before it matters
  if (const Label* outer = enclosing_kernel()) {
    throw Error(label.describe() + " was launched inside the kernel of " + outer->describe() +
                ". Launch it from host code, or use a team policy for nested parallelism.");
  }
}

void Launch::start(const Queue& queue, Work work) {
  backend(side_of(queue.space)).enter(queue);
  std::recursive_mutex& instance = mutex_of(queue);
  if (work != Work::nothing) {
    binding_.bind(workunit_, queue, work == Work::hooks_only);
    is_bound_ = true;
  }
  if (work == Work::user_code) user_code_lock_ = std::unique_lock(user_code_mutex);
  instance_lock_ = std::unique_lock(instance);
  if (work == Work::user_code) return binding_.begin_lending();
  enter_kernel(label(), queue.space == Space::openmp && !in_thread_team());
}

void Launch::stop(bool succeeded) {
  if (!instance_lock_) return;  // the first call threw
  leave_kernel();
  instance_lock_.unlock();
  if (user_code_lock_) user_code_lock_.unlock();
  if (is_bound_) binding_.finish(succeeded);
}

void Launch::refuse(const std::string& cause) const {
  throw SpaceError(label().describe() + " " + cause);
}

}  // namespace wherry::detail
