#include <iostream>
#include <wherry/kokkos.hpp>

namespace kk = wherry::kokkos;

int main(int argc, char** argv) {
  const kk::ScopeGuard kokkos(argc, argv);
  const kk::View<double*, kk::HostSpace> heat("heat", 1000);
  for (int i = 0; i < 1000; ++i) heat(i) = i;

  kk::parallel_for(
      "cool", 1000, KOKKOS_LAMBDA(int i) { heat(i) *= 0.5; });

  std::cout << heat(999) << " on " << wherry::space_name(wherry::default_space()) << '\n';
}
