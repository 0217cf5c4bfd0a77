#include <mpi.h>

#include <wherry/mpi/gpu_aware.hpp>

#include "base/settings.hpp"
#include "communicator.hpp"

// Open MPI and MPICH 4 have it. Weak, since the MPI at run time need not be that of the build.
extern "C" [[gnu::weak]] int
MPIX_Query_cuda_support();  // NOLINT(readability-redundant-declaration)

// Open MPI 4's query tells how it was built. This tells whether that support is switched on.
extern "C" [[gnu::weak]] bool opal_cuda_support;

namespace wherry::mpi {
namespace {

bool says_so() {
  if (const auto choice = detail::choice_from_environment("WHERRY_MPI_GPU_AWARE", {"0", "1"}))
    return choice == 1;
  if (&opal_cuda_support != nullptr && !opal_cuda_support) return false;
  return MPIX_Query_cuda_support != nullptr && MPIX_Query_cuda_support() != 0;
}

}  // namespace

bool is_gpu_aware() {
  const detail::mpi::Communicator is_running(MPI_COMM_SELF, "mpi::is_gpu_aware", {});
  static const bool answer = says_so();
  return answer;
}

}  // namespace wherry::mpi
