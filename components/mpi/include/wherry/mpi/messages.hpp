#pragma once

// A message is the elements of any source in row-major order, whatever its layout and wherever it
// lives. A receive needs exactly as many bytes as were sent.

#include <wherry/mpi/arguments.hpp>
#include <wherry/mpi/detail/calls.hpp>

namespace wherry::mpi {

inline void send(const Input& data, int to, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD,
                 CallSite site = CallSite::here()) {
  detail::mpi::send(data.columns, {to, tag, comm}, site);
}

/// A message of another size is an error, and stays there to be received.
inline Envelope recv(const Output& data, int from, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD,
                     CallSite site = CallSite::here()) {
  return detail::mpi::recv(data.columns, {from, tag, comm}, site);
}

/// Sends the values as they are now, so the data may change at once.
[[nodiscard]] inline Request isend(const Input& data, int to, int tag = 0,
                                   MPI_Comm comm = MPI_COMM_WORLD,
                                   CallSite site = CallSite::here()) {
  return detail::mpi::isend(data.columns, {to, tag, comm}, site);
}

/// The data keeps its old values, and may be used, until the request's `wait`. The memory of a
/// vector or pointer must stay where it is until then.
[[nodiscard]] inline Request irecv(const Output& data, int from, int tag = 0,
                                   MPI_Comm comm = MPI_COMM_WORLD,
                                   CallSite site = CallSite::here()) {
  return detail::mpi::irecv(data.columns, {from, tag, comm}, site);
}

}  // namespace wherry::mpi
