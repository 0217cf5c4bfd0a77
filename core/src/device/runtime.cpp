#include "device/runtime.hpp"

#include <pthread.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <wherry/space/detail/execution_spaces.hpp>
#include <wherry/space/detail/recording.hpp>

#include "device/host_threads.hpp"
#include "device/kernel_trace.hpp"

namespace wherry {

void fence() {
  using namespace detail;
  if (is_recording()) return record(Label::of_call("fence"), [](const Label& /*as*/) { fence(); });
  if (KernelTrace::current != nullptr) KernelTrace::current->fences = true;
  if (kokkos_is_running()) Kokkos::fence();
}

namespace detail {

/// GCC makes an inline variable one for the whole process, even among plugins that are kept apart.
inline std::atomic<int> copies_of_wherry{0};

namespace {

[[gnu::constructor]] void warn_of_a_second_copy() {
  if (++copies_of_wherry != 2) return;
  std::fputs(
      "wherry: this process has loaded a second copy of Wherry, and neither knows what the other "
      "tracks, so data that they share can be stale. Build Wherry as a shared library, and link "
      "everything to that one.\n",
      stderr);
}

bool has_forked = false;

[[gnu::constructor]] void watch_for_forks() {
  pthread_atfork(nullptr, nullptr, [] {
    has_forked = has_forked || (kokkos_is_running() && host_thread_count() > 1);
  });
}

}  // namespace

struct DoNothing {
  KOKKOS_FUNCTION void operator()(int /*index*/) const {}
};

bool kokkos_is_running() { return Kokkos::is_initialized(); }

bool is_forked_child() { return has_forked; }

void start_kokkos(int& argc, char** argv) { Kokkos::initialize(argc, argv); }

void end_kokkos() {
  if (kokkos_is_running()) Kokkos::finalize();
}

int kokkos_version() { return KOKKOS_VERSION; }

void at_kokkos_finalize(FinalizeStep step, void (*hook)()) {
  static std::array<std::atomic<void (*)()>, static_cast<int>(FinalizeStep::count)> hooks{};
  static std::atomic<int> pushed_in_run{0};
  hooks[static_cast<int>(step)] = hook;
  if (pushed_in_run.exchange(kokkos_run()) == kokkos_run()) return;
  Kokkos::push_finalize_hook([] {
    for (const auto& each : hooks) {
      if (const auto call = each.load()) call();
    }
    ++kokkos_run_count;
    if (has_forked) give_up_host_threads();  // Kokkos's own ending would wait for them
  });
}

Space kokkos_default_space() { return ExecutionTraits<Kokkos::DefaultExecutionSpace>::space; }

bool openmp_is_in_reach() {
  return !in_thread_team() && on_space(Space::openmp, [](const auto& exec) {
    return ExecutionTraits<std::decay_t<decltype(exec)>>::space == Space::openmp;
  });
}

void recover_from_failed_dispatch() {
  if constexpr (compat::throws_with_counting_off) {
    Kokkos::parallel_for("wherry::recover", Kokkos::RangePolicy<PlainHostExec>(0, 0), DoNothing{});
  }
}

}  // namespace detail
}  // namespace wherry
