#include "mpi/ranks.hpp"

int my_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

int rank_count() {
  int count = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &count);
  return count;
}

namespace {
bool refused_early = false;
}

TEST(Mpi, IsRefusedBeforeItRuns) { EXPECT_TRUE(refused_early); }

int main(int argc, char** argv) {
  refused_early = throws([] { return mpi::shard(1); }, {"between MPI_Init and"});
  //! [ScopeGuard]
  const mpi::ScopeGuard guard(argc, argv);  // in main, in place of Kokkos::ScopeGuard
  //! [ScopeGuard]
  testing::GTEST_FLAG(brief) = my_rank() > 0;
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
