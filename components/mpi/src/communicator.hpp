#pragma once

#include <mpi.h>

#include <functional>
#include <string>
#include <vector>
#include <wherry/diagnostics/label.hpp>

namespace wherry::detail::mpi {

/// A communicator as one call uses it.
class Communicator {
 public:
  /// Throws unless MPI is running and `comm` is one.
  Communicator(MPI_Comm comm, const char* function, CallSite site);

  void require_running() const;

  MPI_Comm handle() const { return comm_; }
  const Label& call() const { return call_; }
  int rank() const;

  /// Of the group that a message can go to.
  int size() const;

  /// Throws unless `code` is `MPI_SUCCESS`. By default MPI ends the job before that.
  void check(int code) const;

  void require_rank(int rank, const char* role) const;

  /// For all ranks to call. Calls `work`, and throws on every rank if it throws on any. What it
  /// returns has to be the same on all, and ends the sentence "rank 1 ..." if it is not.
  void agree(const std::function<std::string()>& work) const;

 private:
  void broadcast(std::string& text, int root) const;
  std::string disagreement(const std::string& mine) const;

  MPI_Comm comm_;
  Label call_;
};

/// Each rank's number, in rank order.
std::vector<std::int64_t> from_all(const Communicator& comm, std::int64_t mine);

inline constexpr int every_rank = -1;

/// Joins each rank's elements in rank order, in `all` on the root.
void gather_elements(const Communicator& comm, const void* mine, void* all,
                     const std::vector<std::int64_t>& counts, std::int64_t element_size, int root);

}  // namespace wherry::detail::mpi
