#include <algorithm>
#include <cstring>
#include <numeric>
#include <wherry/diagnostics/error.hpp>
#include <wherry/mpi/detail/calls.hpp>

#include "communicator.hpp"
#include "datatype.hpp"
#include "packed_message.hpp"

namespace wherry::detail::mpi {
namespace {

std::int64_t sum_of(const std::vector<std::int64_t>& counts) {
  return std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
}

/// MPI counts the offsets of a gather in `int`, so this goes rank by rank.
void gather_many(const Communicator& comm, const void* mine, std::byte* all,
                 const std::vector<std::int64_t>& counts, std::int64_t element_size, int root) {
  MPI_Comm own = MPI_COMM_NULL;  // whose messages cannot be taken for the caller's
  comm.check(MPI_Comm_dup(comm.handle(), &own));
  const bool receives = root == every_rank || root == comm.rank();
  for (int rank = 0; rank < comm.size(); ++rank) {
    const Datatype type(Kind::bytes, element_size, counts[rank]);
    if (rank == comm.rank() && receives && counts[rank] > 0)
      std::memcpy(all, mine, counts[rank] * element_size);
    if (root == every_rank) {
      comm.check(MPI_Bcast(all, type.count(), type.handle(), rank, own));
    } else if (rank == comm.rank() && !receives) {
      comm.check(MPI_Send(mine, type.count(), type.handle(), root, 0, own));
    } else if (rank != comm.rank() && receives) {
      comm.check(MPI_Recv(all, type.count(), type.handle(), rank, 0, own, MPI_STATUS_IGNORE));
    }
    if (receives) all += counts[rank] * element_size;
  }
  MPI_Comm_free(&own);
}

/// `rows` has the first extent of each rank's data.
void require_room(const Label& call, const Columns& mine, const Columns& all,
                  const std::vector<std::int64_t>& rows) {
  const Region& part = mine.front().source->shape();
  const Region& whole = all.front().source->shape();
  const bool are_alike = std::equal(rows.begin() + 1, rows.end(), rows.begin());
  const bool stacks = whole.rank == part.rank + 1 && are_alike;
  const std::int64_t first = stacks ? static_cast<std::int64_t>(rows.size()) : sum_of(rows);
  if (whole.rank > 0 && whole.extents[0] == first &&
      form_of(all, 1) == form_of(mine, stacks ? 0 : 1))
    return;
  throw ShapeError(call.describe() + " needs room for " + std::to_string(first) + " times " +
                   form_of(mine, stacks ? 0 : 1) + ", but " + all.front().source->name() + " has " +
                   form_of(all, 0) + ".");
}

}  // namespace

std::vector<std::int64_t> from_all(const Communicator& comm, std::int64_t mine) {
  std::vector<std::int64_t> all(comm.size());
  comm.check(MPI_Allgather(&mine, 1, MPI_INT64_T, all.data(), 1, MPI_INT64_T, comm.handle()));
  return all;
}

void gather_elements(const Communicator& comm, const void* mine, void* all,
                     const std::vector<std::int64_t>& counts, std::int64_t element_size, int root) {
  if (sum_of(counts) == 0) return;
  if (sum_of(counts) > Datatype::most_count)
    return gather_many(comm, mine, static_cast<std::byte*>(all), counts, element_size, root);
  const std::vector<int> lengths(counts.begin(), counts.end());
  std::vector<int> offsets(counts.size());
  std::exclusive_scan(lengths.begin(), lengths.end(), offsets.begin(), 0);
  const Datatype type(Kind::bytes, element_size, counts[comm.rank()]);
  comm.check(root == every_rank
                 ? MPI_Allgatherv(mine, type.count(), type.handle(), all, lengths.data(),
                                  offsets.data(), type.handle(), comm.handle())
                 : MPI_Gatherv(mine, type.count(), type.handle(), all, lengths.data(),
                               offsets.data(), type.handle(), root, comm.handle()));
}

void gather(const Columns& mine, const Columns& all, int root, MPI_Comm handle, CallSite site) {
  const Communicator comm(handle, "mpi::gather", site);
  const Label& call = comm.call();
  std::optional<PackedMessage> part;
  comm.agree([&] {
    require_host_code(call);
    comm.require_rank(root, "root");
    part = PackedMessage::of(mine, Side::host, call);
    return "gathers rows of " + form_of(mine, 1) + " on rank " + std::to_string(root);
  });

  const Region& shape = mine.front().source->shape();
  std::vector<std::int64_t> counts = from_all(comm, shape.rank > 0 ? shape.extents[0] : 1);
  std::optional<PackedMessage> whole;
  std::optional<LeasedData> target;
  comm.agree([&] {
    if (comm.rank() != root) return "";
    require_room(call, mine, all, counts);
    whole.emplace(all, Side::host, call);
    target.emplace(all, Access::overwrite, Side::host, call);
    return "";
  });

  for (std::int64_t& count : counts) {
    for (int d = 1; d < shape.rank; ++d) count *= shape.extents[d];
  }
  const std::byte* from = part->data();
  std::byte* to = whole ? whole->data() : nullptr;
  for (const Column& column : mine) {
    const Region& own = column.source->shape();
    gather_elements(comm, from, to, counts, own.element_size, root);
    from += own.bytes();
    if (whole) to += sum_of(counts) * own.element_size;
  }
  if (whole) whole->unpack(*target);
}

}  // namespace wherry::detail::mpi
