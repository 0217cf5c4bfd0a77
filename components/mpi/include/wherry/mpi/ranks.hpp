#pragma once

#include <mpi.h>

#include <cstdint>
#include <functional>
#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/label.hpp>

namespace wherry::mpi {

/// @addtogroup mpi
/// @{

/// Thrown by a collective call when another rank has failed.
///
/// The rank that failed throws its own exception.
/// @see together(), for an example.
class RankError : public Error {
 public:
  /// Makes an error that says that `rank` has failed, and why.
  RankError(int rank, const std::string& cause)
      : Error("rank " + std::to_string(rank) + " failed: " + cause), rank_(rank) {}

  /// Returns the lowest rank that failed.
  int rank() const { return rank_; }

 private:
  int rank_;
};

/// Calls a function on every rank, and throws on all ranks if it throws on any.
///
/// Ranks that are waiting in one of Wherry's collectives or solver calls on `comm` throw too. Ranks
/// that are waiting for a message, on another communicator or in plain MPI do not, and hang.
/// @param work The function. A rank on which it throws gets that same exception.
/// @param comm The communicator.
/// @param site The call site. Leave it out.
/// @throws RankError on the other ranks.
/// @par Example
/// @snippet mpi_test.cpp together
void together(const std::function<void()>& work, MPI_Comm comm = MPI_COMM_WORLD,
              CallSite site = CallSite::here());

/// The range of items that belongs to one rank.
/// @see shard(), for an example.
struct Shard {
  std::int64_t begin;  ///< The index of the first item.
  std::int64_t end;    ///< One past the index of the last item.

  /// Returns the number of items.
  std::int64_t size() const { return end - begin; }
};

/// Divides items among the ranks, and returns this rank's part. It sends no message.
///
/// The parts are in rank order, and their sizes differ by at most one.
/// @param count The total number of items.
/// @param comm The communicator.
/// @param site The call site. Leave it out.
/// @throws ShapeError if `count` is negative.
/// @par Example
/// @snippet mpi_test.cpp gather
Shard shard(std::int64_t count, MPI_Comm comm = MPI_COMM_WORLD, CallSite site = CallSite::here());

/// @}

}  // namespace wherry::mpi
