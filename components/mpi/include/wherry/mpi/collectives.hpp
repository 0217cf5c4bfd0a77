#pragma once

// The ranks compare their arguments first. If one is wrong, all throw and nothing is written.

#include <wherry/mpi/arguments.hpp>
#include <wherry/mpi/detail/calls.hpp>

namespace wherry::mpi {

/// @addtogroup mpi
/// @{

/// Combines the data of all ranks element by element, and gives every rank the result.
///
/// The ranks first compare their arguments. If they disagree or one rank fails, all ranks throw,
/// and nothing is written.
/// @param mine This rank's data.
/// @param result Receives the result. It has the shape and type of `mine`, and may be `mine`
///   itself.
/// @param op The operation. Structs need one from `MPI_Op_create`.
/// @param comm The communicator.
/// @param site The call site. Leave it out.
/// @throws ShapeError if `result` does not match `mine`, or the ranks' arguments disagree.
/// @throws RankError if another rank has failed.
/// @throws Error if `op` does not apply to the elements.
/// @par Example
/// @snippet mpi_test.cpp all_reduce
inline void all_reduce(const Input& mine, const Output& result, MPI_Op op = MPI_SUM,
                       MPI_Comm comm = MPI_COMM_WORLD, CallSite site = CallSite::here()) {
  detail::mpi::all_reduce(mine.columns, result.columns, op, comm, site);
}

/// Combines one number from each rank, and returns the result on every rank.
///
/// `T` is a real, integer or complex type, or `bool`. It is otherwise like the overload above.
template <class T,
          std::enable_if_t<detail::mpi::kind_of<detail::Element<T>>() != detail::mpi::Kind::bytes,
                           int> = 0>
[[nodiscard]] T all_reduce(T mine, MPI_Op op = MPI_SUM, MPI_Comm comm = MPI_COMM_WORLD,
                           CallSite site = CallSite::here()) {
  const Output value = inout(&mine, 1);
  detail::mpi::all_reduce(value.columns, value.columns, op, comm, site);
  return mine;
}

/// Joins the data of all ranks along the first dimension, on one rank.
///
/// The ranks first compare their arguments. If they disagree or one rank fails, all ranks throw,
/// and nothing is written.
/// @param mine This rank's data. Its first extent may differ between the ranks.
/// @param all Receives the data in rank order. If it has one more dimension than `mine`, its first
///   index is the rank. Only the root uses it, so the others may pass an empty one.
/// @param root The rank that receives the data.
/// @param comm The communicator.
/// @param site The call site. Leave it out.
/// @throws ShapeError if the root's `all` does not fit the data, or the ranks' arguments disagree.
/// @throws RankError if another rank has failed.
/// @throws Error if `root` is not a rank of `comm`.
/// @par Example
/// @snippet mpi_test.cpp gather
inline void gather(const Input& mine, const Output& all, int root = 0,
                   MPI_Comm comm = MPI_COMM_WORLD, CallSite site = CallSite::here()) {
  detail::mpi::gather(mine.columns, all.columns, root, comm, site);
}

/// @}

}  // namespace wherry::mpi
