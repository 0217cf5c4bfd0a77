// Two solvers at once, each on a thread and a stream of its own. The peer runs them one after the
// other.

#include <sched.h>

#include <thread>

#include "../compare.hpp"
#include "runner.hpp"

namespace perf {
namespace {

/// A thread starts on its parent's cores, which are just one under OMP_PROC_BIND.
void leave_parents_cores() {
  cpu_set_t parents;
  cpu_set_t others;
  CPU_ZERO(&others);
  if (sched_getaffinity(0, sizeof parents, &parents) != 0) return;
  for (int core = 0; core < CPU_SETSIZE; ++core) {
    if (!CPU_ISSET(core, &parents)) CPU_SET(core, &others);
  }
  sched_setaffinity(0, sizeof others, &others);  // which changes nothing if the parent has them all
}

template <class Where>
void two_solvers(benchmark::State& state, wherry::Space space, const Where& one,
                 const Where& other) {
  constexpr int solves = 100;  // so that starting a thread counts for little
  const Workload<double> work = perturbed("add20", 16);
  Runner<double> runners[] = {{work, space}, {work, space}};
  const auto first = [&] {
    for (int i = 0; i < solves; ++i) runners[0].run_on(one);
  };
  const auto second = [&] {
    for (int i = 0; i < solves; ++i) runners[1].run_on(other);
  };
  const auto in_turn = [&] {
    first();
    second();
  };
  const auto at_once = [&] {
    std::thread thread([&] {
      leave_parents_cores();
      second();
    });
    first();
    thread.join();
  };
  compare(
      state, [&] { return seconds_for(in_turn); }, [&] { return seconds_for(at_once); });
  check(state, runners[0].is_ok() && runners[1].is_ok());
}

const Suite suite([] {
  using wherry::Space;
  if (wherry::detail::is_built_in(Space::serial)) {
    add("sparse/two_threads/serial", 7,
        [](auto& state) { two_solvers(state, Space::serial, Space::serial, Space::serial); });
  }
#ifdef KOKKOS_ENABLE_CUDA
  add("sparse/two_threads/cuda", 7, [](auto& state) {
    cudaStream_t streams[2];
    for (cudaStream_t& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    two_solvers(state, Space::cuda, Kokkos::Cuda(streams[0]), Kokkos::Cuda(streams[1]));
    for (cudaStream_t stream : streams) cudaStreamDestroy(stream);
  });
#endif
});

}  // namespace
}  // namespace perf
