// One functor, with one array on the host and one on the device.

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
  const std::vector<double> x(1000, 1.0);    // host memory
  const Kokkos::View<double*> y("y", 1000);  // device memory in a CUDA build

  wherry::parallel_for("saxpy", 1000, Saxpy{2.0, x, y});  // on the default space
  wherry::parallel_for(wherry::Space::automatic, "saxpy", 1000, Saxpy{3.0, x, y});
  return wherry::get(y)(999) == 5.0 ? 0 : 1;
}
