#include "device/host_threads.hpp"

#include <omp.h>

#include <wherry/space/detail/queue.hpp>

namespace wherry::detail {

int host_thread_count() {
  return in_thread_team() || is_forked_child() ? 1 : omp_get_max_threads();
}

int usable_cores() { return omp_get_num_procs(); }

Pinning pinning_of_host_threads() {
  constexpr int to_the_primary = 2;  // whose name differs between versions of OpenMP
  const int policy = omp_get_proc_bind();
  if (policy == omp_proc_bind_false) return Pinning::none;
  return policy == to_the_primary ? Pinning::together : Pinning::apart;
}

void run_on_host_threads(int workers, const std::function<void(int)>& work) {
  if (workers == 1) return work(0);
    // Always the whole team: libgomp ends the threads that a smaller one leaves out.
#pragma omp parallel default(none) shared(workers, work)
  if (omp_get_thread_num() < workers) work(omp_get_thread_num());
}

void give_up_host_threads() { omp_set_max_active_levels(0); }

bool in_thread_team() { return omp_get_level() > 0; }

}  // namespace wherry::detail
