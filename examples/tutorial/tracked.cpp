#include <iostream>
#include <vector>
#include <wherry/wherry.hpp>

struct Cool {
  wherry::InOut<double*> heat;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { heat(i) *= 0.5; }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::vector<double> start(1000, 1024.0);
  const wherry::Array<double*> heat("heat", start);
  for (int step = 0; step < 10; ++step) wherry::parallel_for("cool", heat.size(), Cool{heat});

  const auto first_ten = wherry::subview(heat, std::pair{0, 10}).host_read();
  std::cout << first_ten(0) << '\n';
}
