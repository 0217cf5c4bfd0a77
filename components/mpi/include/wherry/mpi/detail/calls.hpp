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

void send(const Columns& data, const Address& to, Site site);
wherry::mpi::Envelope recv(const Columns& data, const Address& from, Site site);
wherry::mpi::Request isend(const Columns& data, const Address& to, Site site);
wherry::mpi::Request irecv(const Columns& data, const Address& from, Site site);

void all_reduce(const Columns& mine, const Columns& result, MPI_Op op, MPI_Comm handle, Site site);
void gather(const Columns& mine, const Columns& all, int root, MPI_Comm handle, Site site);

}  // namespace wherry::detail::mpi
