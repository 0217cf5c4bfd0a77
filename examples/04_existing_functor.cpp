// Code that wants real Views gets them, wherever the data lives.

#include <cstdio>
#include <vector>
#include <wherry/wherry.hpp>

struct Square {  // written for plain Kokkos
  Kokkos::View<double*> values;
  KOKKOS_FUNCTION void operator()(int i) const { values(i) *= values(i); }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::vector<double> numbers{1, 2, 3};

  wherry::with_views(
      "square",
      [](const Kokkos::DefaultExecutionSpace& exec, const Kokkos::View<double*>& values) {
        Kokkos::parallel_for("square", Kokkos::RangePolicy<>(exec, 0, values.size()),
                             Square{values});
      },
      wherry::inout(numbers));

  std::printf("%g\n", numbers[2]);
  return numbers[2] == 9 ? 0 : 1;
}
