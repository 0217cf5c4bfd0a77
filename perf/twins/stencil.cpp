// A five-point stencil on flat arrays: in plain Kokkos, renamed, and then with accessors.

#include <Kokkos_Core.hpp>
#include <cstdio>

#ifdef RENAMED
#include <wherry/kokkos.hpp>
namespace kk = wherry::kokkos;
#else
namespace kk = Kokkos;
#endif

using Field = kk::View<double*>;
#ifdef ACCESSORS
using Read = wherry::In<double*, Field::array_layout>;
using Written = wherry::InOut<double*, Field::array_layout>;
#else
using Read = kk::View<const double*>;
using Written = Field;
#endif

void smooth(const Written& to, const Read& from, int n) {
  kk::parallel_for(
      "smooth", n * (n - 2), KOKKOS_LAMBDA(int point) {
        const int i = point + n;
        to(i) = 1 + 0.2 * (from(i) + from(i - 1) + from(i + 1) + from(i - n) + from(i + n));
      });
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int n = 511 + argc;  // which the compiler cannot know
  const kk::View<double*> grids[] = {kk::View<double*>("even", n * n),
                                     kk::View<double*>("odd", n * n)};
  for (int step = 0; step < 200; ++step) smooth(grids[1 - step % 2], grids[step % 2], n);
  double value = 0;
  kk::deep_copy(value, kk::subview(grids[0], 3 * n + 7));
  std::printf("%.9g\n", value);
}
