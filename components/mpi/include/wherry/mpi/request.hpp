#pragma once

#include <memory>
#include <vector>

namespace wherry {
namespace detail::mpi {
class Transfer;
}

namespace mpi {

/// @addtogroup mpi
/// @{

/// Identifies the other end of a message.
/// @see recv()
struct Envelope {
  int rank;  ///< The sender of a received message, or the receiver of a sent one.
  int tag;   ///< The message's tag.
};

/// A message that isend() or irecv() has started.
///
/// Its communicator must outlive it.
/// @par Example
/// @snippet mpi_test.cpp isend
class Request {
 public:
  /// Makes a request that is already complete.
  Request();
  /// @cond
  explicit Request(std::unique_ptr<detail::mpi::Transfer> transfer);
  /// @endcond
  /// Takes over the message of `other`.
  Request(Request&& other) noexcept;
  /// Waits for this request's message as the destructor does, and takes over that of `other`.
  Request& operator=(Request&& other) noexcept;
  /// Waits for the message. If that fails, it prints the error and aborts.
  ///
  /// During stack unwinding it does not wait: a send goes on by itself, and a receive is cancelled.
  ~Request();

  /// Waits until the message is complete. A receive writes its data now, and not before.
  /// @return The other rank and the tag.
  /// @throws ShapeError if a received message has the wrong size, or its destination was resized.
  ///   The message is then lost. One that is too long by more than one element ends the job.
  /// @throws Error if MPI reports a failure.
  Envelope wait();

  /// Completes the message as wait() does if that would not block, and returns whether it did.
  bool test();

 private:
  std::unique_ptr<detail::mpi::Transfer> transfer_;
};

/// Waits for all the requests, even if some of them fail.
/// @param requests The requests to complete.
/// @throws Error The first exception from Request::wait(), once all requests have ended.
/// @par Example
/// @snippet mpi_test.cpp isend
void wait_all(std::vector<Request>& requests);

/// @}

}  // namespace mpi
}  // namespace wherry
