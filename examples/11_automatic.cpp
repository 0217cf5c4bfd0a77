// Lets Wherry place a small and a large loop, and asks it why.

#include <cmath>
#include <iostream>
#include <wherry/wherry.hpp>

struct Swing {
  wherry::InOut<double*> angle;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { angle(i) += cos(angle(i)); }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  bool is_right = true;
  for (const int n : {10, 1'000'000}) {
    const wherry::Array<double*> angle("angle", n);
    for (int step = 0; step < 20; ++step)
      wherry::parallel_for(wherry::Space::automatic, "swing", n, Swing{angle});

    std::cout << wherry::explain("swing", n, Swing{angle});  // the next call, without making it
    is_right &= std::abs(angle.get()(n - 1) - std::acos(0.0)) < 1e-12;
  }
  wherry::report(std::cout);
  return is_right ? 0 : 1;
}
