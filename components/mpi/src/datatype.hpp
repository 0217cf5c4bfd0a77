#pragma once

#include <mpi.h>

#include <limits>
#include <wherry/mpi/detail/columns.hpp>

namespace wherry::detail::mpi {

/// So many elements as MPI takes them, also where that is more than an `int` counts.
class Datatype {
 public:
  /// Elements of a kind that MPI does not know go as their bytes.
  Datatype(Kind kind, std::int64_t element_size, std::int64_t elements);
  ~Datatype();
  Datatype(const Datatype&) = delete;
  Datatype& operator=(const Datatype&) = delete;

  MPI_Datatype handle() const { return handle_; }
  int count() const { return count_; }

  /// The most elements that one of MPI's calls is given. A test lowers it.
  static inline std::int64_t most_count = std::numeric_limits<int>::max();

 private:
  void adopt(MPI_Datatype made);

  MPI_Datatype handle_;
  int count_ = 1;
  bool is_own_ = false;
};

/// As in "8-byte reals".
std::string element_name(const Column& column);

/// The elements and the extents from one dimension on, as in "(4, 3) 8-byte reals".
std::string form_of(const Columns& data, int first_dimension);

}  // namespace wherry::detail::mpi
