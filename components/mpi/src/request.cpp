#include <wherry/diagnostics/error.hpp>
#include <wherry/mpi/request.hpp>

#include "transfer.hpp"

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
