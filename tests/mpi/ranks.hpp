#pragma once

#include <wherry/mpi.hpp>

#include "datatype.hpp"
#include "support/kernels.hpp"

namespace mpi = wherry::mpi;

int my_rank();
int rank_count();

/// The ranks pair off, and their number is even.
inline int partner() { return my_rank() ^ 1; }
inline bool is_sender() { return my_rank() % 2 == 0; }

/// What Wherry has handed to MPI's sends and receives since the last call.
struct Handed {
  Index bytes_sent = 0;
  int device_pointers = 0;
};
Handed handed_to_mpi();

/// For its scope, MPI's counts overflow after a few elements.
class FewCounts {
 public:
  FewCounts() = default;
  ~FewCounts() { wherry::detail::mpi::Datatype::most_count = usual_; }
  FewCounts(const FewCounts&) = delete;
  FewCounts& operator=(const FewCounts&) = delete;

 private:
  Index usual_ = std::exchange(wherry::detail::mpi::Datatype::most_count, 7);
};

/// In row-major order.
template <class From>
auto elements_of(const From& from) {
  const auto view = wherry::get(from);
  std::vector<typename decltype(view)::non_const_value_type> all;
  all.reserve(view.size());
  for (std::size_t i = 0; i < view.extent(0); ++i) {
    for (std::size_t j = 0; j < view.extent(1); ++j) all.push_back(view.access(i, j));
  }
  return all;
}
