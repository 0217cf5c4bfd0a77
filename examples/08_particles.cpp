// An SoA in a workunit, as the input of a reduction, and as an array of structs.

#include <cstdio>
#include <vector>
#include <wherry/wherry.hpp>

struct Particle {
  double x;
  float v;
};

struct Push {
  wherry::InOut<wherry::SoA<double, float>> particles;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    auto [x, v] = particles(i);  // references
    particles(i) = Particle{x + v, 0.5F * v};
  }
};

struct EnergyAndPlace {
  KOKKOS_FUNCTION std::tuple<double, double> operator()(Particle p) const {
    return {0.5 * p.v * p.v, p.x};
  }
};

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::vector<Particle> start{{0, 4}, {10, -8}};

  const wherry::SoA<double, float> particles = wherry::to_soa("particles", start);
  wherry::parallel_for("push", particles.size(), Push{particles});
  const auto end = wherry::to_structs<Particle>("end", particles).get();

  double energy = 0;
  double front = 0;
  wherry::map_reduce("survey", std::tuple{Kokkos::Sum<double>(energy), Kokkos::Max<double>(front)},
                     EnergyAndPlace{}, particles);

  std::printf("energy %g, front at %g\n", energy, front);
  return energy == 10 && front == 4 && end(1).x == 2 && end(1).v == -4 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
