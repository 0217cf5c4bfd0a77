#pragma once

#include <functional>

namespace wherry::detail {

// Defined by the OpenMP back end where Kokkos has it, so that copies follow the application's
// thread count and binding, and by the serial one otherwise.

int host_thread_count();

/// The hardware threads that the process may use.
int usable_cores();

/// Whether the threads of a kernel stay on their cores, and whether that is one for all.
enum class Pinning { none, apart, together };
Pinning pinning_of_host_threads();

/// Calls `work(worker)` on at least one and at most `workers` threads, numbered from 0, which is
/// the caller. It must not throw.
void run_on_host_threads(int workers, const std::function<void(int)>& work);

/// From here on, every OpenMP region of the process has one thread.
void give_up_host_threads();

/// Whether the calling thread is one of an OpenMP team.
bool in_thread_team();

}  // namespace wherry::detail
