// The Lennard-Jones example against the plain Kokkos code that it was ported from.

#include "../examples/md/after.hpp"
#include "../examples/md/before.hpp"
#include "melting.hpp"

namespace perf {
namespace {

template <class Exec>
void melt(benchmark::State& state, wherry::Space space, int units) {
  const wherry::Space usual = wherry::default_space();
  wherry::set_default_space(space);
  const md::Crystal start = md::crystal(units);
  md::before::Simulation<Exec> plain(start);
  md::after::Simulation<typename Exec::array_layout> ported(start);
  compare_melts(state, plain, ported);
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
