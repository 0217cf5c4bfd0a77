#include <iostream>
#include <vector>
#include <wherry/wherry.hpp>

struct Cool {
  wherry::InOut<double*> heat;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { heat(i) *= 0.5; }
};

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<double> heat(1000, 1024.0);
  for (int step = 0; step < 10; ++step) wherry::parallel_for("cool", heat.size(), Cool{heat});
  std::cout << heat[0] << '\n';
} catch (const wherry::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
