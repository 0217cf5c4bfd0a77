// Poses as an Open MPI 4 that was built for CUDA. The argument says whether that is switched on.

#include <cstdio>
#include <string>
#include <wherry/mpi.hpp>

extern "C" {
int MPIX_Query_cuda_support() { return 1; }  // NOLINT(readability-identifier-naming)
bool opal_cuda_support = false;
}

int main(int argc, char** argv) try {
  const wherry::mpi::ScopeGuard guard(argc, argv);
  const bool is_on = std::string(argv[1]) == "on";
  opal_cuda_support = is_on;
  const bool is_aware = wherry::mpi::is_gpu_aware();
  opal_cuda_support = false;  // the real MPI shares the variable
  return is_aware == is_on ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
