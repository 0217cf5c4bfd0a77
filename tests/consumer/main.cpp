#include <vector>
#include <wherry/wherry.hpp>

struct AddSub {
  KOKKOS_FUNCTION std::tuple<int, float> operator()(int x, int y) const { return {x + y, x - y}; }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<int> values{1, 2, 3};
  const auto v = wherry::inout(values);
  wherry::parallel_for(
      "square", 3, KOKKOS_LAMBDA(std::int64_t i) { v(i) *= v(i); });
  auto [sum, difference] = wherry::map("addsub", AddSub{}, values, 2);
  return sum.get()(2) == 11 && difference.get()(2) == 7 ? 0 : 1;
}
