#include <iostream>
#include <vector>
#include <wherry/wherry.hpp>

struct Convert {
  KOKKOS_FUNCTION std::tuple<double, bool> operator()(double kelvin, double limit) const {
    return {kelvin - 273.15, kelvin > limit};
  }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::vector<double> kelvin{280, 300, 400};
  const auto [celsius, is_hot] = wherry::map("convert", Convert{}, kelvin, 373.15);

  const auto degrees = celsius.get();
  const auto flags = is_hot.get();
  for (int i = 0; i < 3; ++i) std::cout << degrees(i) << (flags(i) ? " hot\n" : " fine\n");
}
