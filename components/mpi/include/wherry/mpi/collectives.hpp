#pragma once

// The ranks compare their arguments first. If one is wrong, all throw and nothing is written.

#include <wherry/mpi/arguments.hpp>
#include <wherry/mpi/detail/calls.hpp>

namespace wherry::mpi {

/// Element by element. `result` may be `mine`.
inline void all_reduce(const Input& mine, const Output& result, MPI_Op op = MPI_SUM,
                       MPI_Comm comm = MPI_COMM_WORLD, CallSite site = CallSite::here()) {
  detail::mpi::all_reduce(mine.columns, result.columns, op, comm, site);
}

template <class T,
          std::enable_if_t<detail::mpi::kind_of<detail::Element<T>>() != detail::mpi::Kind::bytes,
                           int> = 0>
[[nodiscard]] T all_reduce(T mine, MPI_Op op = MPI_SUM, MPI_Comm comm = MPI_COMM_WORLD,
                           CallSite site = CallSite::here()) {
  const Output value = inout(&mine, 1);
  detail::mpi::all_reduce(value.columns, value.columns, op, comm, site);
  return mine;
}

/// Joins the ranks' data along the first dimension, whose extent may differ between them. If `all`
/// has one dimension more, that is the rank. Only the root's `all` is looked at.
inline void gather(const Input& mine, const Output& all, int root = 0,
                   MPI_Comm comm = MPI_COMM_WORLD, CallSite site = CallSite::here()) {
  detail::mpi::gather(mine.columns, all.columns, root, comm, site);
}

}  // namespace wherry::mpi
