#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::View<double*> v("v", 1000);
  Kokkos::parallel_for(
      "count", v.size(), KOKKOS_LAMBDA(std::int64_t i) { v(i) += 1; });
  Kokkos::fence();
}
