#pragma once

#include <mpi.h>

namespace wherry::mpi {

/// The GPU for this rank, so that the ranks of a node spread over those that they see. All ranks
/// call it, before `Kokkos::initialize`. It is 0 in a build without a device.
int device_for_rank(MPI_Comm comm = MPI_COMM_WORLD);

/// Starts MPI unless it is running, and then Kokkos on `device_for_rank()`, unless an argument or
/// variable of Kokkos's names a device. It ends what it started.
class ScopeGuard {
 public:
  ScopeGuard(int& argc, char**& argv);
  ScopeGuard(const ScopeGuard&) = delete;
  ScopeGuard& operator=(const ScopeGuard&) = delete;

  /// While an exception passes, it leaves MPI running: other ranks may be waiting for this one,
  /// and the launcher ends them once it exits.
  ~ScopeGuard();

 private:
  bool has_started_mpi_ = false;
  int exceptions_at_start_;
};

}  // namespace wherry::mpi
