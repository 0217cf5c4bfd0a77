#pragma once

#include <mpi.h>

namespace wherry::mpi {

/// @addtogroup mpi
/// @{

/// Returns the GPU that this rank should use, so that the ranks of a node take its GPUs in turn.
///
/// You need it only if you start Kokkos yourself. All ranks call it, before `Kokkos::initialize`.
/// @param comm The communicator.
/// @return A device id, which is 0 in a build without a GPU.
/// @throws Error if MPI is not running.
/// @par Example
/// @snippet mpi_test.cpp device_for_rank
int device_for_rank(MPI_Comm comm = MPI_COMM_WORLD);

/// Starts MPI and Kokkos, and finalises them at the end of the scope.
/// @par Example
/// @snippet mpi/main.cpp ScopeGuard
class ScopeGuard {
 public:
  /// Starts MPI with `MPI_THREAD_FUNNELED` unless it is running, and then starts Kokkos.
  ///
  /// Kokkos uses the GPU from device_for_rank(), unless a `--kokkos-` argument or a `KOKKOS_`
  /// environment variable names a device.
  /// @param argc,argv The arguments of `main`.
  /// @throws Error if Kokkos is already running.
  ScopeGuard(int& argc, char**& argv);
  /// @cond
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;
  /// @endcond

  /// Finalises Kokkos, and then MPI if this guard started it.
  ///
  /// During stack unwinding it leaves MPI running, because other ranks may be waiting for this one.
  /// The MPI launcher ends them when this rank exits.
  ~ScopeGuard();

 private:
  bool has_started_mpi_ = false;
  int exceptions_at_start_;
};

/// @}

}  // namespace wherry::mpi
