// An exception passes a send, and the sender ends before its peer receives.

#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <thread>
#include <vector>
#include <wherry/mpi.hpp>

int main(int argc, char** argv) try {
  const wherry::mpi::ScopeGuard guard(argc, argv);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  // Large enough that the allocator gives freed memory back to the system.
  const std::vector<double> sent(1'000'000, 2.5);
  if (rank == 0) {
    try {
      const auto request = wherry::mpi::isend(sent, 1);
      throw std::range_error("the application's own");
    } catch (const std::range_error&) {
      return 0;
    }
  }
  std::this_thread::sleep_for(std::chrono::seconds(1));
  std::vector<double> received(sent.size());
  wherry::mpi::recv(received, 0);
  return received == sent ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
