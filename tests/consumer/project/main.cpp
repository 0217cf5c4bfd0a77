#include <vector>
#include <wherry/wherry.hpp>

struct AddSub {
  KOKKOS_FUNCTION std::tuple<int, float> operator()(int x, int y) const { return {x + y, x - y}; }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  for (const wherry::Space space : wherry::available_spaces()) {
    std::vector<int> values{1, 2, 3};
    const auto v = wherry::inout(values);
    wherry::parallel_for(
        space, "square", 3, KOKKOS_LAMBDA(std::int64_t i) { v(i) *= v(i); });
    auto [sum, difference] = wherry::map(space, "addsub", AddSub{}, values, 2);
    if (sum.get()(2) != 11 || difference.get()(2) != 7) return 1;
  }
}
