#include <cstdio>

#ifdef RENAMED
#include <renamed/md.hpp>
namespace example = md::renamed;
#else
#include "../../examples/md/before.hpp"
namespace example = md::before;
#endif

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  example::Simulation<> simulation(md::crystal(8));
  for (int step = 0; step < 40; ++step) simulation.step();
  simulation.output([](const md::Energies& energies, const auto& /*positions*/) {
    std::printf("%.9g\n", energies.kinetic + energies.potential);
  });
}
