// A Kokkos program after its port: kk:: stands where Kokkos:: did. Without a GPU, run it with
// WHERRY_SPACE=emulated to see the copies.

#include <iostream>
#include <wherry/kokkos.hpp>

namespace kk = wherry::kokkos;

int main(int argc, char** argv) {
  const kk::ScopeGuard kokkos(argc, argv);
  constexpr int n = 10'001;
  const kk::View<double*, kk::HostSpace> x("x", n);
  kk::parallel_for(
      "roots", n, KOKKOS_LAMBDA(int i) { x(i) = kk::sqrt(1.0 * i); });  // x goes to the GPU
  std::cout << x(n - 1) << '\n';                                        // and comes back
  wherry::report(std::cout);
  return x(n - 1) == 100 ? 0 : 1;
}
