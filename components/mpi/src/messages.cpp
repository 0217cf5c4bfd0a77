#include <wherry/diagnostics/error.hpp>

#include "base/text.hpp"
#include "cancellations.hpp"
#include "datatype.hpp"
#include "transfer.hpp"

namespace wherry::detail::mpi {
namespace {

using wherry::mpi::Envelope;
using wherry::mpi::Request;

int largest_tag() {
  int* largest = nullptr;
  int is_known = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_TAG_UB, static_cast<void*>(&largest), &is_known);
  return is_known != 0 ? *largest : 32767;
}

Communicator checked(const char* function, const Address& other, bool receives, CallSite site) {
  const Communicator comm(other.comm, function, site);
  require_host_code(comm.call());
  if (other.rank != MPI_PROC_NULL && (!receives || other.rank != MPI_ANY_SOURCE))
    comm.require_rank(other.rank, receives ? "sender" : "receiver");
  static const int largest = largest_tag();
  if ((other.tag < 0 || other.tag > largest) && (!receives || other.tag != MPI_ANY_TAG)) {
    throw Error(comm.call().describe() + " has the tag " + std::to_string(other.tag) +
                ", but this MPI takes 0 to " + std::to_string(largest) + ".");
  }
  return comm;
}

std::int64_t bytes_of_one_element(const Columns& data) {
  std::int64_t bytes = 0;
  for (const Column& column : data) bytes += column.source->shape().element_size;
  return bytes;
}

/// That of the elements, so that the other end may be plain MPI.
Datatype datatype_of(const Columns& data, int spare = 0) {
  const Region& first = data.front().source->shape();
  if (data.size() > 1) return {Kind::bytes, 1, bytes_of(data) + spare * bytes_of_one_element(data)};
  return {data.front().kind, first.element_size, first.size() + spare};
}

}  // namespace

void send(const Columns& data, const Address& to, CallSite site) {
  const Communicator comm = checked("mpi::send", to, false, site);
  if (to.rank == MPI_PROC_NULL) return;
  LeasedData held(data, Access::in, side_for_message(data), comm.call());
  std::optional<PackedMessage> packed;
  if (held.in_place() == nullptr) packed = PackedMessage::of(held);
  const Datatype type = datatype_of(data);
  comm.check(MPI_Send(packed ? packed->data() : held.in_place(), type.count(), type.handle(),
                      to.rank, to.tag, to.comm));
}

Envelope recv(const Columns& data, const Address& from, CallSite site) {
  const Communicator comm = checked("mpi::recv", from, true, site);
  if (from.rank == MPI_PROC_NULL) return {MPI_PROC_NULL, MPI_ANY_TAG};
  MPI_Status status{};
  const auto require_size = [&] {
    if (bytes_in(status) != bytes_of(data))
      throw ShapeError(
          size_complaint(comm.call(), data, status, counted(bytes_in(status), "byte")));
  };
  comm.check(MPI_Probe(from.rank, from.tag, from.comm, &status));
  require_no_cancellation(comm, status);
  require_size();

  const Side side = side_for_message(data);
  LeasedData held(data, Access::overwrite, side_to_land(data, side), comm.call());
  std::optional<PackedMessage> packed;
  if (held.in_place() == nullptr) packed.emplace(data, side, comm.call());
  const Datatype type = datatype_of(data);
  held.begin_writing();
  comm.check(MPI_Recv(packed ? packed->data() : held.in_place(), type.count(), type.handle(),
                      status.MPI_SOURCE, status.MPI_TAG, from.comm, &status));
  require_size();  // another thread may have taken the message that was probed
  packed ? packed->unpack(held) : held.finish();
  return {status.MPI_SOURCE, status.MPI_TAG};
}

Request isend(const Columns& data, const Address& to, CallSite site) {
  const Communicator comm = checked("mpi::isend", to, false, site);
  if (to.rank == MPI_PROC_NULL) return {};
  auto transfer = std::make_unique<Transfer>(
      comm, PackedMessage::of(data, side_for_message(data), comm.call()), Columns{}, to);
  const Datatype type = datatype_of(data);
  comm.check(MPI_Isend(transfer->packed().data(), type.count(), type.handle(), to.rank, to.tag,
                       to.comm, transfer->request()));
  return Request(std::move(transfer));
}

Request irecv(const Columns& data, const Address& from, CallSite site) {
  const Communicator comm = checked("mpi::irecv", from, true, site);
  if (from.rank == MPI_PROC_NULL) return {};
  // Room for one more shows a message that is too long, which Open MPI cuts silently within a rank.
  const std::int64_t spare_bytes = bytes_of_one_element(data);
  auto transfer = std::make_unique<Transfer>(
      comm, PackedMessage(data, side_for_message(data), comm.call(), spare_bytes), data, from);
  const Datatype type = datatype_of(data, 1);
  comm.check(MPI_Irecv(transfer->packed().data(), type.count(), type.handle(), from.rank, from.tag,
                       from.comm, transfer->request()));
  return Request(std::move(transfer));
}

}  // namespace wherry::detail::mpi
