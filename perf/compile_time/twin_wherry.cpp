#include <wherry/wherry.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto v = wherry::inout(Kokkos::View<double*>("v", 1000));
  wherry::parallel_for(
      "count", v.size(), KOKKOS_LAMBDA(std::int64_t i) { v(i) += 1; });
  wherry::fence();
}
