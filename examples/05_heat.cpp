// A plain Kokkos code beside its port. To see what changed: diff heat/before.hpp heat/after.hpp
// Without a GPU, run it with WHERRY_SPACE=emulated to see the copies.

#include <cmath>
#include <cstdlib>
#include <iostream>

#include "heat/after.hpp"
#include "heat/before.hpp"

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int n = argc > 1 ? std::atoi(argv[1]) : 1024;
  if (n < 4) {
    std::cerr << "usage: 05_heat [points along each side, at least 4]\n";
    return 2;
  }
  constexpr int steps = 1000;
  const double expected = heat::before::solve(n, steps);
  const double found = heat::after::solve(n, steps);
  std::cout << "Kokkos: " << expected << ", Wherry: " << found << '\n';
  wherry::report(std::cout);
  return std::abs(found - expected) < 1e-10 ? 0 : 1;
}
