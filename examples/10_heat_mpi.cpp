// The heat example on several ranks, each with a strip of the plate: mpirun -n 4 10_heat_mpi
// Without a GPU, run it with WHERRY_SPACE=emulated to see that only the halos move.

#include <cmath>
#include <cstdlib>
#include <iostream>
#include <wherry/mpi.hpp>

#include "heat/after.hpp"

namespace mpi = wherry::mpi;
using heat::after::Field;

/// Sends the first and last of a strip's own rows, and receives those beyond them.
void exchange_halos(const Field& u, int above, int below, MPI_Comm comm) {
  const auto row = [&](std::size_t i) { return wherry::subview(u, i, Kokkos::ALL); };
  const std::size_t last = u.extent(0) - 1;
  constexpr int upward = 0;  // tags, which keep the rows apart if one rank is on both sides
  constexpr int downward = 1;
  std::vector<mpi::Request> requests;
  requests.push_back(mpi::irecv(row(0), above, downward, comm));
  requests.push_back(mpi::irecv(row(last), below, upward, comm));
  requests.push_back(mpi::isend(row(1), above, upward, comm));
  requests.push_back(mpi::isend(row(last - 1), below, downward, comm));
  mpi::wait_all(requests);
}

/// Returns all but the plate's first and last row, on the first rank.
Field solve(int n, int steps, MPI_Comm comm) {
  int rank = 0;
  MPI_Comm_rank(comm, &rank);
  const mpi::Shard strip = mpi::shard(n - 2, comm);
  const int above = strip.begin > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = strip.end < n - 2 ? rank + 1 : MPI_PROC_NULL;
  const std::int64_t rows = strip.size();
  const std::pair own{std::int64_t{1}, rows + 1};

  Field u("u", rows + 2, n);
  Field next("next", rows + 2, n);
  {
    const auto plate = u.host_write();
    for (int j = 1; j < n / 2; ++j) {
      for (std::int64_t i = 1; i <= rows; ++i) plate(i, j) = 100;
    }
  }
  for (int step = 0; rows > 0 && step < steps; ++step) {
    exchange_halos(u, above, below, comm);
    const wherry::MDRange<2> inside{{1, 1}, {rows + 1, n - 1}};
    wherry::parallel_for("step", inside, heat::after::Step{u, next});
    std::swap(u, next);
  }
  Field whole("whole", rank == 0 ? n - 2 : 0, n);
  mpi::gather(wherry::subview(u, own, Kokkos::ALL), whole, 0, comm);
  return whole;
}

int main(int argc, char** argv) {
  const mpi::ScopeGuard guard(argc, argv);
  const int n = argc > 1 ? std::atoi(argv[1]) : 1024;
  if (n < 4) {
    std::cerr << "usage: 10_heat_mpi [points along each side, at least 4]\n";
    return 2;
  }
  constexpr int steps = 1000;
  const auto found = solve(n, steps, MPI_COMM_WORLD).get();
  if (found.size() == 0) return 0;  // not the first rank
  wherry::report(std::cout);

  const auto alone = solve(n, steps, MPI_COMM_SELF).get();
  int different = 0;
  for (std::size_t i = 0; i < alone.size(); ++i)
    different += std::abs(found.data()[i] - alone.data()[i]) < 1e-10 ? 0 : 1;
  const double middle = found(n / 2 - 1, n / 2);
  std::cout << "In the middle: " << middle << ". " << different
            << " points differ from one rank's.\n";
  return different == 0 && std::abs(middle - heat::after::solve(n, steps)) < 1e-10 ? 0 : 1;
}
