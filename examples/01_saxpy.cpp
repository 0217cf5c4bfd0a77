// One functor, run on every space, with its data on the host and on the device.

#include <cstdio>
#include <vector>
#include <wherry/wherry.hpp>

struct Saxpy {
  double a;
  wherry::In<double*> x;
  wherry::InOut<double*> y;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { y(i) += a * x(i); }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const std::int64_t n = 1000;
  const std::vector<double> x(n, 1.0);    // host memory
  const Kokkos::View<double*> y("y", n);  // device memory in a CUDA build

  wherry::parallel_for("saxpy", n, Saxpy{2.0, x, y});  // on the default space
  double expected = 2.0;
  for (const wherry::Space space : wherry::available_spaces()) {
    wherry::parallel_for(space, "saxpy", n, Saxpy{2.0, x, y});
    expected += 2.0;
  }

  const double last = wherry::get(y)(n - 1);
  std::printf("y = %g\n", last);
  return last == expected ? 0 : 1;
}
