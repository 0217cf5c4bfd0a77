#pragma once

// The compiled part of each call.

#include <mpi.h>

#include <wherry/mpi/detail/columns.hpp>
#include <wherry/mpi/request.hpp>

namespace wherry::detail::mpi {

/// The other end of a message.
struct Address {
  int rank;
  int tag;
  MPI_Comm comm;
};

void send(const Columns& data, const Address& to, CallSite site);
wherry::mpi::Envelope recv(const Columns& data, const Address& from, CallSite site);
wherry::mpi::Request isend(const Columns& data, const Address& to, CallSite site);
wherry::mpi::Request irecv(const Columns& data, const Address& from, CallSite site);

void all_reduce(const Columns& mine, const Columns& result, MPI_Op op, MPI_Comm handle,
                CallSite site);
void gather(const Columns& mine, const Columns& all, int root, MPI_Comm handle, CallSite site);

}  // namespace wherry::detail::mpi
