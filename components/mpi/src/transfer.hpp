#pragma once

#include <wherry/mpi/detail/calls.hpp>

#include "communicator.hpp"
#include "packed_message.hpp"

namespace wherry::detail::mpi {

/// What a `Request` stands for. MPI only ever touches its packed copy, never the caller's data.
class Transfer {
 public:
  /// `destination` is empty for a send.
  Transfer(const Communicator& comm, PackedMessage packed, Columns destination,
           const Address& address)
      : comm_(comm),
        packed_(std::move(packed)),
        destination_(std::move(destination)),
        envelope_{address.rank, address.tag} {
    if (!destination_.empty()) shape_at_start_ = destination_.front().source->shape();
  }

  const PackedMessage& packed() const { return *packed_; }
  MPI_Request* request() { return &request_; }

  /// Returns whether it is done. After an error it tries again, and so mostly throws again.
  bool advance(bool may_block);

  const wherry::mpi::Envelope& envelope() const { return envelope_; }

  /// For a destructor.
  void end() noexcept;

 private:
  bool has_arrived(bool may_block);
  void deliver();
  void give_up();

  Communicator comm_;
  std::optional<PackedMessage> packed_;  // until it is done
  Columns destination_;
  wherry::mpi::Envelope envelope_;
  MPI_Request request_ = MPI_REQUEST_NULL;
  Region shape_at_start_{};
  MPI_Status status_{};
  int code_ = MPI_SUCCESS;
  bool has_answered_ = false;  // with its data or an error, so a destructor has nothing to add
  int exceptions_at_start_ = std::uncaught_exceptions();
};

std::int64_t bytes_in(const MPI_Status& status);

/// `sent` is as in "24 bytes".
std::string size_complaint(const Label& call, const Columns& data, const MPI_Status& status,
                           const std::string& sent);

}  // namespace wherry::detail::mpi
