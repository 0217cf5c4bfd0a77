#include <cstdio>

#ifdef RENAMED
#include <renamed/heat.hpp>
namespace example = heat::renamed;
#else
#include "../../examples/heat/before.hpp"
namespace example = heat::before;
#endif

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  std::printf("%.9g\n", example::solve(256, 400));
}
