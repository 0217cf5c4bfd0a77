#include <iostream>
#include <wherry/wherry.hpp>

struct Cool {
  wherry::InOut<double*> heat;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { heat(i) *= 0.5; }
};

struct Sum {
  wherry::In<double*> heat;
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& sum) const { sum += heat(i); }
};

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const wherry::Array<double*> heat("heat", 1000);
  const wherry::Array<double> total("total");
  wherry::deep_copy(heat, 1024.0);

  const wherry::Graph step("step", [&] {
    wherry::parallel_for("cool", heat.size(), Cool{heat});
    wherry::parallel_reduce("sum", heat.size(), Sum{heat}, total);
  });
  for (int output = 0; output < 2; ++output) {
    step.run(5);
    std::cout << total.get()() << '\n';
  }
}
