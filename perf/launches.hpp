#pragma once

// What the benchmarks of a launch's own cost share.

#include "compare.hpp"

namespace perf {

template <class Input, class Output, std::size_t inputs>
struct Gather {
  Output total;
  Input terms[inputs];
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    for (const Input& term : terms) total(i) += term(i);
  }
};

template <std::size_t inputs>
using GatherAccessors = Gather<wherry::In<double*>, wherry::InOut<double*>, inputs>;

constexpr int batch = 200;  // few enough for the device's queue, so only the host's time counts

template <class Launch>
double seconds_per_launch(const Launch& launch) {
  const double seconds = seconds_for([&] {
    for (int i = 0; i < batch; ++i) launch();
  });
  Kokkos::fence();
  return seconds / batch;
}

}  // namespace perf
