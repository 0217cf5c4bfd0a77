// The Lennard-Jones example against the plain Kokkos code that it was ported from.

#include <cmath>

#include "../examples/md/after.hpp"
#include "../examples/md/before.hpp"
#include "compare.hpp"

namespace perf {
namespace {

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
template <class Exec>
void melt(benchmark::State& state, wherry::Space space, int units) {
  const wherry::Space usual = wherry::default_space();
  wherry::set_default_space(space);
  const md::Crystal start = md::crystal(units);
  md::before::Simulation<Exec> plain(start);
  md::after::Simulation<typename Exec::array_layout> ported(start);
  double expected = 0;
  double found = 0;
  compare(
      state, [&] { return seconds_for([&] { expected = next_output(plain); }); },
      [&] { return seconds_for([&] { found = next_output(ported); }); });
  check(state, std::abs(found - expected) < 1e-8 * expected);
  wherry::set_default_space(usual);
}

const Suite suite([] {
  for_each_space([](auto type, wherry::Space space) {
    std::vector<int> sizes{10, 20};
    if (space != wherry::Space::serial) sizes.push_back(40);
    if (space == wherry::Space::cuda) sizes.push_back(80);
    for (const int units : sizes) {
      const std::string atoms = std::to_string(4 * units * units * units);
      add(std::string("lennard_jones/") + wherry::space_name(space) + "/" + atoms, 9,
          [=](benchmark::State& state) {
            melt<typename decltype(type)::type>(state, space, units);
          });
    }
  });
});

}  // namespace
}  // namespace perf
