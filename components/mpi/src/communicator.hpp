#pragma once

#include <mpi.h>

#include <functional>
#include <string>
#include <wherry/diagnostics/label.hpp>

namespace wherry::detail::mpi {

/// A communicator as one call uses it.
class Communicator {
 public:
  /// Throws unless MPI is running and `comm` is one.
  Communicator(MPI_Comm comm, const char* function, Site site);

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

}  // namespace wherry::detail::mpi
