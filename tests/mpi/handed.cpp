// Stands between Wherry and the real MPI, through its profiling interface, to see what MPI is
// given.

#include "mpi/ranks.hpp"

namespace {

Handed handed;

void note(const void* data, int count, MPI_Datatype type, bool is_sent) {
  int size = 0;
  MPI_Type_size(type, &size);
  if (is_sent) handed.bytes_sent += Index{count} * size;
  if (wherry::detail::locate(data) != wherry::detail::Memory::host) ++handed.device_pointers;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own
int MPI_Send(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
  note(data, count, type, true);
  return PMPI_Send(data, count, type, to, tag, comm);
}
int MPI_Isend(const void* data, int count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
              MPI_Request* request) {
  note(data, count, type, true);
  return PMPI_Isend(data, count, type, to, tag, comm, request);
}
int MPI_Recv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
             MPI_Status* status) {
  note(data, count, type, false);
  return PMPI_Recv(data, count, type, from, tag, comm, status);
}
int MPI_Irecv(void* data, int count, MPI_Datatype type, int from, int tag, MPI_Comm comm,
              MPI_Request* request) {
  note(data, count, type, false);
  return PMPI_Irecv(data, count, type, from, tag, comm, request);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

Handed handed_to_mpi() { return std::exchange(handed, {}); }
