// A function that returns several values fills one array for each.

#include <cstdio>
#include <vector>
#include <wherry/wherry.hpp>

struct AddSub {
  KOKKOS_FUNCTION std::tuple<int, float> operator()(int x, int y) const { return {x + y, x - y}; }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::vector<int> ints{10, 20, 30};

  auto [sum, diff] = wherry::map("addsub", AddSub{}, ints, 2);  // Array<int*>, Array<float*>
  const auto on_host = diff.get();                              // moves this column only

  std::vector<long> wide(3);
  std::vector<double> exact(3);
  wherry::map_into("addsub", std::tie(wide, exact), AddSub{}, sum, ints);

  std::printf("%g %ld %g\n", on_host(2), wide[2], exact[2]);
  return on_host(2) == 28 && wide[2] == 62 && exact[2] == 2 ? 0 : 1;
}
