// What every entry into the library checks first.

#include <atomic>
#include <mutex>
#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/mismatch.hpp>
#include <wherry/space/detail/queue.hpp>
#include <wherry/space/detail/recording.hpp>

#include "base/settings.hpp"
#include "device/runtime.hpp"

namespace wherry::detail {
namespace {

std::atomic<int> settings_read_in_run{0};

/// Reports a bad variable at the first call, not hours later when it first matters.
[[gnu::cold, gnu::noinline]] void read_settings() {
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (settings_read_in_run == kokkos_run()) return;
  static_cast<void>(default_space());
  static_cast<void>(current_mismatch());
  static_cast<void>(device_memory_limit());
  prepare_final_report();
  settings_read_in_run = kokkos_run();
}

[[noreturn, gnu::cold, gnu::noinline]] void refuse(const Label& user, const Label* kernel) {
  const std::string verb = user.is_workunit() ? "launched" : "called";
  if (kernel == nullptr) {
    throw Error(user.describe() + " must be " + verb +
                " between Kokkos::initialize and Kokkos::finalize.");
  }
  throw Error(user.describe() + " was " + verb + " inside the kernel of " + kernel->describe() +
              (user.is_workunit()
                   ? ". Launch it from host code, or use a team policy for nested parallelism."
                   : ". Call it from host code, and give the kernel an accessor."));
}

[[noreturn, gnu::cold, gnu::noinline]] void refuse_in_graph(const Label& user) {
  throw Error(user.describe() +
              " is in the body of a Graph, which records only launches, maps, deep_copy and fence. "
              "Make this call before the Graph, or between its runs.");
}

}  // namespace

void require_host_code(const Label& user) {
  if (!kokkos_is_running()) refuse(user, nullptr);
  if (settings_read_in_run.load(std::memory_order_acquire) != kokkos_run()) read_settings();
  if (const Label* kernel = enclosing_kernel()) refuse(user, kernel);
  if (is_recording()) refuse_in_graph(user);
}

bool is_recording() { return RecorderScope::current != nullptr; }

void refuse_recorded_result(const Label& label) {
  throw Error(label.describe() +
              " needs its result on the host, but a Graph runs nothing while it records. Make the "
              "result a wherry::Array, or wherry::into<Reducer>(array), and read it after run().");
}

}  // namespace wherry::detail
