// Two solvers at once, each on a thread and a stream of its own. The peer runs them one after the
// other.

#include <thread>

#include "../compare.hpp"
#include "runner.hpp"

namespace perf {
namespace {

template <class Where>
void two_solvers(benchmark::State& state, wherry::Space space, const Where& one,
                 const Where& other) {
  constexpr int solves = 20;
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
    std::thread thread(second);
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
