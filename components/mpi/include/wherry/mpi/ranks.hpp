#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/label.hpp>

namespace wherry::mpi {

/// Another rank has failed. That one throws its own exception.
class RankError : public Error {
 public:
  RankError(int rank, const std::string& cause)
      : Error("rank " + std::to_string(rank) + " failed: " + cause), rank_(rank) {}

  /// The lowest that failed.
  int rank() const { return rank_; }

 private:
  int rank_;
};

/// Calls `work` on every rank, and throws on all of them if it throws on any.
void together(const std::function<void()>& work, MPI_Comm comm = MPI_COMM_WORLD,
              CallSite site = CallSite::here());

struct Shard {
  std::int64_t begin;
  std::int64_t end;

  std::int64_t size() const { return end - begin; }
};

/// This rank's part of so many items. The parts are in rank order, and differ by at most one.
Shard shard(std::int64_t count, MPI_Comm comm = MPI_COMM_WORLD, CallSite site = CallSite::here());

}  // namespace wherry::mpi
