#pragma once

namespace wherry::mpi {

/// Whether messages take device memory to MPI: `WHERRY_MPI_GPU_AWARE`, else what MPI itself says.
bool is_gpu_aware();

}  // namespace wherry::mpi
