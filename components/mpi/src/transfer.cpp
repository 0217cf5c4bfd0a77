#include "transfer.hpp"

#include <algorithm>
#include <cstdio>
#include <list>
#include <map>
#include <mutex>
#include <wherry/diagnostics/error.hpp>

#include "base/release_or_abort.hpp"
#include "base/text.hpp"
#include "cancellations.hpp"

namespace wherry::detail::mpi {
namespace {

/// By default, a message that is too long ends the job with no word of the data. This has errors
/// returned for its scope, and counts, since threads may overlap in it.
class ErrorsReturn {
 public:
  explicit ErrorsReturn(MPI_Comm comm) : comm_(comm) {
    const std::lock_guard lock(mutex_);
    Saved& saved = all_saved()[comm];
    if (saved.users++ > 0) return;
    MPI_Comm_get_errhandler(comm, &saved.handler);
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
  }
  ~ErrorsReturn() {
    const std::lock_guard lock(mutex_);
    const auto saved = all_saved().find(comm_);
    if (--saved->second.users > 0) return;
    MPI_Comm_set_errhandler(comm_, saved->second.handler);
    MPI_Errhandler_free(&saved->second.handler);
    all_saved().erase(saved);
  }
  ErrorsReturn(const ErrorsReturn&) = delete;
  ErrorsReturn& operator=(const ErrorsReturn&) = delete;

 private:
  struct Saved {
    int users = 0;
    MPI_Errhandler handler{};
  };
  static std::map<MPI_Comm, Saved>& all_saved() {
    static std::map<MPI_Comm, Saved> all;
    return all;
  }
  static inline std::mutex mutex_;

  MPI_Comm comm_;
};

bool is_truncation(int code) {
  int kind = MPI_SUCCESS;
  MPI_Error_class(code, &kind);
  return kind == MPI_ERR_TRUNCATE;
}

/// Keeps the memory of a send for as long as MPI may read it.
void leave_to_mpi(MPI_Request request, PackedMessage packed) {
  static std::mutex mutex;
  static auto* const sends = new std::list<std::pair<MPI_Request, PackedMessage>>;
  const std::lock_guard lock(mutex);
  sends->emplace_back(request, std::move(packed));
  sends->remove_if([](auto& send) {
    int is_done = 0;
    MPI_Test(&send.first, &is_done, MPI_STATUS_IGNORE);
    return is_done != 0;
  });
}

}  // namespace

std::int64_t bytes_in(const MPI_Status& status) {
  MPI_Count bytes = 0;
  MPI_Get_elements_x(&status, MPI_BYTE, &bytes);
  return bytes;
}

std::string size_complaint(const Label& call, const Columns& data, const MPI_Status& status,
                           const std::string& sent) {
  return call.describe() + " needs " + counted(bytes_of(data), "byte") + " for " + describe(data) +
         ", but rank " + std::to_string(status.MPI_SOURCE) + " sent " + sent + " with the tag " +
         std::to_string(status.MPI_TAG) + ".";
}

bool Transfer::has_arrived(bool may_block) {
  if (request_ == MPI_REQUEST_NULL) return true;
  comm_.require_running();
  int is_done = 1;
  const ErrorsReturn errors_return(comm_.handle());
  code_ = may_block ? MPI_Wait(&request_, &status_) : MPI_Test(&request_, &is_done, &status_);
  if (code_ == MPI_SUCCESS && is_done == 0) return false;
  request_ = MPI_REQUEST_NULL;
  if (is_truncation(code_)) {
    std::fprintf(stderr,
                 "wherry: %s MPI may have written beyond its buffer, so the job ends. mpi::recv "
                 "checks the size first.\n",
                 size_complaint(comm_.call(), destination_, status_, "more").c_str());
    MPI_Abort(comm_.handle(), 1);
  }
  return true;
}

void Transfer::deliver() {
  envelope_ = {status_.MPI_SOURCE, status_.MPI_TAG};
  require_no_cancellation(comm_, status_);
  const Region& shape = destination_.front().source->shape();
  if (bytes_of(destination_) != packed_->bytes() ||
      !std::equal(shape.extents, shape.extents + shape.rank, shape_at_start_.extents)) {
    throw ShapeError(comm_.call().describe() + " cannot write " + describe(destination_) +
                     ", which was resized while its message was under way.");
  }
  if (const std::int64_t sent = bytes_in(status_); sent != packed_->bytes()) {
    throw ShapeError(size_complaint(comm_.call(), destination_, status_,
                                    sent < packed_->bytes() ? counted(sent, "byte") : "more"));
  }
  require_host_code(comm_.call());
  LeasedData held(destination_, Access::overwrite, side_to_land(destination_, packed_->side()),
                  comm_.call());
  packed_->unpack(held);
}

bool Transfer::advance(bool may_block) {
  if (!packed_) return true;
  if (!has_arrived(may_block)) return false;
  has_answered_ = true;
  comm_.check(code_);
  if (!destination_.empty()) deliver();
  packed_.reset();
  destination_.clear();
  return true;
}

/// To wait would hang if the other rank never gets to its part.
void Transfer::give_up() {
  int has_ended = 0;
  MPI_Finalized(&has_ended);
  if (has_ended != 0) return;
  if (destination_.empty()) return leave_to_mpi(request_, std::move(*packed_));
  MPI_Cancel(&request_);
  has_arrived(true);
  int is_cancelled = 0;
  MPI_Test_cancelled(&status_, &is_cancelled);
  if (is_cancelled != 0) return note_cancellation(comm_, envelope_);
  std::fprintf(stderr,
               "wherry: warning: an exception passed %s, whose message had come and is lost.\n",
               comm_.call().describe().c_str());
}

void Transfer::end() noexcept {
  if (has_answered_ || request_ == MPI_REQUEST_NULL) return;
  const bool is_unwinding = std::uncaught_exceptions() > exceptions_at_start_;
  release_or_abort(
      "an mpi::Request", [&] { is_unwinding ? give_up() : static_cast<void>(advance(true)); },
      "wait");
}

}  // namespace wherry::detail::mpi
