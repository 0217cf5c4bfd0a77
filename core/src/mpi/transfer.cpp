#include "mpi/transfer.hpp"

#include <list>
#include <map>
#include <mutex>
#include <wherry/diagnostics/error.hpp>

#include "diagnostics/text.hpp"
#include "memory/last_resort.hpp"

namespace wherry::detail::mpi {
namespace {

/// By default, a message that is too long ends the job inside MPI, with no word of the data. This
/// has errors returned for its scope, and counts, since threads may overlap in it.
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

}  // namespace

std::int64_t bytes_in(const MPI_Status& status) {
  MPI_Count bytes = 0;
  MPI_Get_elements_x(&status, MPI_BYTE, &bytes);
  return bytes;
}

void refuse_size(const Label& call, const Columns& data, const MPI_Status& status,
                 const std::string& sent) {
  throw ShapeError(call.describe() + " needs " + counted(bytes_of(data), "byte") + " for " +
                   describe(data) + ", but rank " + std::to_string(status.MPI_SOURCE) + " sent " +
                   sent + " with the tag " + std::to_string(status.MPI_TAG) +
                   ". Nothing was written.");
}

bool Transfer::has_arrived(bool may_block) {
  if (request_ == MPI_REQUEST_NULL) return true;
  comm_.require_running();
  MPI_Status status{};
  int is_done = 1;
  const ErrorsReturn errors_return(comm_.handle());
  const int code =
      may_block ? MPI_Wait(&request_, &status) : MPI_Test(&request_, &is_done, &status);
  if (code == MPI_SUCCESS && is_done == 0) return false;
  const bool is_receive = !destination_.empty();
  if (is_receive) envelope_ = {status.MPI_SOURCE, status.MPI_TAG};
  if (code == MPI_SUCCESS && (!is_receive || bytes_in(status) == parcel_->bytes())) return true;

  request_ = MPI_REQUEST_NULL;
  parcel_.reset();
  if (is_truncation(code)) refuse_size(comm_.call(), destination_, status, "more");
  comm_.check(code);
  refuse_size(comm_.call(), destination_, status, counted(bytes_in(status), "byte"));
}

bool Transfer::advance(bool may_block) {
  if (!parcel_) return true;
  if (!has_arrived(may_block)) return false;
  if (!destination_.empty()) {
    require_host_code(comm_.call());
    if (bytes_of(destination_) != parcel_->bytes()) {
      parcel_.reset();
      throw ShapeError(comm_.call().describe() + " cannot write " + describe(destination_) +
                       ", which was resized while its message was under way.");
    }
    Held held(destination_, Access::overwrite, parcel_->side(), comm_.call());
    parcel_->unpack(held);
  }
  parcel_.reset();
  destination_.clear();
  return true;
}

/// To wait would hang if the other rank never gets to its part.
void Transfer::give_up() noexcept {
  int has_ended = 0;
  MPI_Finalized(&has_ended);
  if (request_ == MPI_REQUEST_NULL || has_ended != 0) return;
  if (!destination_.empty()) MPI_Cancel(&request_);
  MPI_Request_free(&request_);
  // MPI may use the memory for any length of time yet.
  static std::mutex mutex;
  static auto* const abandoned = new std::list<Parcel>;
  const std::lock_guard lock(mutex);
  abandoned->push_back(std::move(*parcel_));
}

void Transfer::end() noexcept {
  if (std::uncaught_exceptions() > exceptions_at_start_) return give_up();
  release_or_abort(
      "an mpi::Request", [&] { advance(true); }, "wait");
}

}  // namespace wherry::detail::mpi

namespace wherry::mpi {

Request::Request() = default;
Request::Request(std::unique_ptr<detail::mpi::Transfer> transfer)
    : transfer_(std::move(transfer)) {}
Request::Request(Request&& other) noexcept = default;

Request& Request::operator=(Request&& other) noexcept {
  Request replaced(std::move(other));
  std::swap(transfer_, replaced.transfer_);
  return *this;
}

Request::~Request() {
  if (transfer_ != nullptr) transfer_->end();
}

Envelope Request::wait() {
  if (transfer_ == nullptr) return {MPI_PROC_NULL, MPI_ANY_TAG};
  transfer_->advance(true);
  return transfer_->envelope();
}

bool Request::test() { return transfer_ == nullptr || transfer_->advance(false); }

void wait_all(std::vector<Request>& requests) {
  std::exception_ptr failure;
  for (Request& request : requests) {
    try {
      request.wait();
    } catch (const Error&) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace wherry::mpi
