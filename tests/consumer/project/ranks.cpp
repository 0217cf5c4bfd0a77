#include <wherry/mpi.hpp>

int main(int argc, char** argv) {
  const wherry::mpi::ScopeGuard guard(argc, argv);
  return wherry::mpi::all_reduce(wherry::mpi::shard(5).size()) == 5 ? 0 : 1;
}
