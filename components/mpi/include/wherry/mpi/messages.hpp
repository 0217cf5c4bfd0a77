#pragma once

// A message is the elements of any source in row-major order, whatever its layout and wherever it
// lives. A receive needs exactly as many bytes as were sent.

#include <wherry/mpi/arguments.hpp>
#include <wherry/mpi/detail/calls.hpp>

namespace wherry::mpi {

/// @addtogroup mpi
/// @{

/// Sends data to another rank, and blocks as `MPI_Send` does.
/// @param data The data, in any memory and layout.
/// @param to The rank that receives it, or `MPI_PROC_NULL`.
/// @param tag The message's tag.
/// @param comm The communicator.
/// @param site The call site. Leave it out.
/// @throws Error if the rank or the tag is out of range, or MPI reports a failure.
/// @par Example
/// @snippet mpi_test.cpp send
inline void send(const Input& data, int to, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD,
                 CallSite site = CallSite::here()) {
  detail::mpi::send(data.columns, {to, tag, comm}, site);
}

/// Receives data from another rank, and waits until it has arrived.
/// @param data Receives the message, which must have exactly as many bytes.
/// @param from The rank that sends it, `MPI_ANY_SOURCE` or `MPI_PROC_NULL`.
/// @param tag The message's tag, or `MPI_ANY_TAG`.
/// @param comm The communicator.
/// @param site The call site. Leave it out.
/// @return The rank of the sender, and the tag.
/// @throws ShapeError if the message has another size. Nothing is written, and you can still
///   receive the message.
/// @throws Error if the rank or the tag is out of range, or MPI reports a failure.
/// @par Example
/// @snippet mpi_test.cpp send
inline Envelope recv(const Output& data, int from, int tag = 0, MPI_Comm comm = MPI_COMM_WORLD,
                     CallSite site = CallSite::here()) {
  return detail::mpi::recv(data.columns, {from, tag, comm}, site);
}

/// Starts to send data, and returns without waiting for the receiver.
///
/// It sends a copy, so you may change the data at once. The parameters and errors are those of
/// send().
/// @return The Request to wait for.
/// @par Example
/// @snippet mpi_test.cpp isend
[[nodiscard]] inline Request isend(const Input& data, int to, int tag = 0,
                                   MPI_Comm comm = MPI_COMM_WORLD,
                                   CallSite site = CallSite::here()) {
  return detail::mpi::isend(data.columns, {to, tag, comm}, site);
}

/// Starts to receive data, and returns without waiting for the message.
///
/// The data keeps its old values, and you may use it, until the Request completes. The memory of a
/// vector or a pointer must stay where it is until then. The parameters are those of recv().
/// @return The Request to wait for. Request::wait() reports a message of the wrong size.
/// @throws Error if the rank or the tag is out of range, or MPI reports a failure.
/// @par Example
/// @snippet mpi_test.cpp isend
[[nodiscard]] inline Request irecv(const Output& data, int from, int tag = 0,
                                   MPI_Comm comm = MPI_COMM_WORLD,
                                   CallSite site = CallSite::here()) {
  return detail::mpi::irecv(data.columns, {from, tag, comm}, site);
}

/// @}

}  // namespace wherry::mpi
