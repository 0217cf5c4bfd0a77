// Melts a Lennard-Jones crystal, beside the plain Kokkos code that it was ported from. To see what
// changed: diff md/before.hpp md/after.hpp
// Without a GPU, run it with WHERRY_SPACE=emulated to see the copies.

#include <cstdio>
#include <fstream>
#include <iostream>

#include "md/after.hpp"
#include "md/before.hpp"

namespace {

constexpr int steps = 100;
constexpr int steps_between_outputs = 25;

template <class Positions>
void write_frame(std::ostream& xyz, int step, const Positions& x) {
  xyz << x.size() << "\nstep " << step << '\n';
  for (std::size_t i = 0; i < x.size(); ++i) {
    xyz << "Ar " << x(i).x << ' ' << x(i).y << ' ' << x(i).z << '\n';
  }
}

/// With no list, so that a neighbour that the list has lost shows.
template <class Positions>
double potential_of_all_pairs(const md::Box& box, const Positions& x) {
  md::Force sum{};
  for (std::size_t i = 0; i < x.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) md::add_pair(sum, box.separation(x(i), x(j)));
  }
  return 2 * sum.energy;
}

bool agree(double a, double b, double tolerance = 1e-9) {
  return std::abs(a - b) <= tolerance * std::abs(b);
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::ofstream xyz;
  if (argc > 1) xyz.open(argv[1]);
  if (argc > 2 || !xyz) {
    std::cerr << "usage: 12_molecular_dynamics [a file that can be written, for the trajectory]\n";
    return 2;
  }

  const md::Crystal start = md::crystal(7);
  const auto atoms = static_cast<double>(start.positions.size());
  md::before::Simulation<> plain(start);
  md::after::Simulation<> ported(start);
  bool is_right = true;
  double first_total = 0;
  std::printf("step  kinetic  potential    total  (each for one of %g atoms)\n", atoms);
  for (int step = 0; step <= steps; ++step) {
    if (step % steps_between_outputs == 0) {
      md::Energies expected;
      plain.output([&](const md::Energies& found, const auto& /*x*/) { expected = found; });
      ported.output([&](const md::Energies& found, const auto& x) {
        const double total = found.kinetic + found.potential;
        std::printf("%4d %8.5f %10.5f %8.5f\n", step, found.kinetic / atoms,
                    found.potential / atoms, total / atoms);
        if (xyz.is_open()) write_frame(xyz, step, x);
        if (step == 0) first_total = total;
        is_right &= agree(found.kinetic, expected.kinetic) && agree(total, first_total, 0.01) &&
                    agree(found.potential, potential_of_all_pairs(start.box, x));
      });
    }
    plain.step();
    ported.step();
  }
  wherry::report(std::cout);
  return is_right && xyz.flush() ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
