#include <algorithm>
#include <wherry/mpi/ranks.hpp>

#include "communicator.hpp"

namespace wherry::mpi {

void together(const std::function<void()>& work, MPI_Comm comm, CallSite site) {
  detail::mpi::Communicator(comm, "mpi::together", site).agree([&] {
    work();
    return "calls mpi::together";
  });
}

Shard shard(std::int64_t count, MPI_Comm comm, CallSite site) {
  const detail::mpi::Communicator ranks(comm, "mpi::shard", site);
  if (count < 0) {
    throw ShapeError(ranks.call().describe() + " cannot share out " + std::to_string(count) +
                     " items.");
  }
  const auto begin_of = [&](std::int64_t rank) {
    return count / ranks.size() * rank + std::min(rank, count % ranks.size());
  };
  return {begin_of(ranks.rank()), begin_of(ranks.rank() + 1)};
}

}  // namespace wherry::mpi
