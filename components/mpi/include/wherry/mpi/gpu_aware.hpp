#pragma once

namespace wherry::mpi {

/// Returns whether messages pass GPU memory directly to MPI. If not, they go through the host.
///
/// The answer comes from `WHERRY_MPI_GPU_AWARE` if that is set to 0 or 1, and otherwise from MPI.
/// @throws Error if MPI is not running, or the variable has another value.
/// @ingroup mpi
/// @par Example
/// @snippet mpi_test.cpp is_gpu_aware
bool is_gpu_aware();

}  // namespace wherry::mpi
