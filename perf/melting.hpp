#pragma once

#include <cmath>

#include "../examples/md/crystal.hpp"
#include "compare.hpp"

namespace perf {

constexpr int steps_between_outputs = 25;

/// Runs up to the next output, which reads every position on the host. Returns a sum of all of it.
template <class Simulation>
double next_output(Simulation& simulation) {
  for (int step = 0; step < steps_between_outputs; ++step) simulation.step();
  double sum = 0;
  simulation.output([&](const md::Energies& energies, const auto& x) {
    double spread = 0;
    for (std::size_t i = 0; i < x.size(); ++i) spread += x(i).squared();
    sum = energies.kinetic - energies.potential + std::sqrt(spread);
  });
  return sum;
}

/// Both melt the same crystal, so they rebuild their lists in the same steps of each round.
template <class Plain, class Ported>
void compare_melts(benchmark::State& state, Plain& plain, Ported& ported) {
  double expected = 0;
  double found = 0;
  compare(
      state, [&] { return seconds_for([&] { expected = next_output(plain); }); },
      [&] { return seconds_for([&] { found = next_output(ported); }); });
  check(state, std::abs(found - expected) < 1e-8 * expected);
}

}  // namespace perf
