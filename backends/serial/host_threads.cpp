#include "device/host_threads.hpp"

#include <sched.h>

#include <algorithm>
#include <system_error>
#include <thread>
#include <vector>

namespace wherry::detail {

int usable_cores() {
  // Those of this thread, which an MPI launcher often narrows.
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

int host_thread_count() { return std::clamp(usable_cores(), 1, 16); }

Pinning pinning_of_host_threads() { return Pinning::none; }

void run_on_host_threads(int workers, const std::function<void(int)>& work) {
  std::vector<std::thread> helpers;
  helpers.reserve(workers);
  try {
    for (int worker = 1; worker < workers; ++worker) helpers.emplace_back(std::cref(work), worker);
  } catch (const std::system_error&) {
    // The threads that did start share all the work.
  }
  work(0);
  for (std::thread& helper : helpers) helper.join();
}

void give_up_host_threads() {}

bool in_thread_team() { return false; }

}  // namespace wherry::detail
