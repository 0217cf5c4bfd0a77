#include "cancellations.hpp"

#include <memory>
#include <mutex>
#include <vector>
#include <wherry/diagnostics/error.hpp>

namespace wherry::detail::mpi {
namespace {

struct Cancellation {
  wherry::mpi::Envelope awaited;
  std::string call;
};
using Cancellations = std::vector<Cancellation>;

std::mutex cancellations_mutex;
int cancellations_key = MPI_KEYVAL_INVALID;  // until the first

Cancellations* cancellations_on(MPI_Comm comm) {
  if (cancellations_key == MPI_KEYVAL_INVALID) return nullptr;
  Cancellations* found = nullptr;
  int is_there = 0;
  MPI_Comm_get_attr(comm, cancellations_key, static_cast<void*>(&found), &is_there);
  return is_there != 0 ? found : nullptr;
}

int forget_cancellations(MPI_Comm /*comm*/, int /*key*/, void* all, void* /*extra*/) {
  const std::unique_ptr<Cancellations> owner(static_cast<Cancellations*>(all));
  return MPI_SUCCESS;
}

}  // namespace

void note_cancellation(const Communicator& comm, wherry::mpi::Envelope awaited) {
  const std::lock_guard lock(cancellations_mutex);
  if (cancellations_key == MPI_KEYVAL_INVALID) {
    comm.check(MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_cancellations,
                                      &cancellations_key, nullptr));
  }
  Cancellations* all = cancellations_on(comm.handle());
  if (all == nullptr) {
    all = std::make_unique<Cancellations>().release();
    comm.check(MPI_Comm_set_attr(comm.handle(), cancellations_key, all));
  }
  all->push_back({awaited, comm.call().describe()});
}

void require_no_cancellation(const Communicator& comm, const MPI_Status& message) {
  const std::lock_guard lock(cancellations_mutex);
  const Cancellations* const all = cancellations_on(comm.handle());
  if (all == nullptr) return;
  for (const auto& [awaited, call] : *all) {
    if (awaited.rank != MPI_ANY_SOURCE && awaited.rank != message.MPI_SOURCE) continue;
    if (awaited.tag != MPI_ANY_TAG && awaited.tag != message.MPI_TAG) continue;
    throw Error(comm.call().describe() + " found a message from rank " +
                std::to_string(message.MPI_SOURCE) + " with the tag " +
                std::to_string(message.MPI_TAG) + ", but it may have been meant for " + call +
                ", which an exception cancelled. Go on with a new communicator, as from "
                "MPI_Comm_dup, or with a tag that the cancelled receive did not take.");
  }
}

}  // namespace wherry::detail::mpi
