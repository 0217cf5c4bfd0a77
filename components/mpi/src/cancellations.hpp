#pragma once

// The message of a cancelled receive may still come. Each later receive with its sender and tag
// would then get the message before its own.

#include <wherry/mpi/request.hpp>

#include "communicator.hpp"

namespace wherry::detail::mpi {

/// `awaited` may hold wildcards. The note lasts as long as the communicator.
void note_cancellation(const Communicator& comm, wherry::mpi::Envelope awaited);

/// Throws if a cancelled receive would have taken such a message.
void require_no_cancellation(const Communicator& comm, const MPI_Status& message);

}  // namespace wherry::detail::mpi
