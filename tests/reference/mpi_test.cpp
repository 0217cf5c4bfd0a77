// The reference's examples for <wherry/mpi.hpp>. Doxygen shows what lies between two markers.

#include <numeric>

#include "mpi/ranks.hpp"

namespace {

TEST(ReferenceExamples, SendAndRecv) {
  const int rank = my_rank();
  //! [send]
  const wherry::Array<double*> data("data", 100);
  if (rank == 0) {
    wherry::deep_copy(data, 1.5);
    mpi::send(data, 1);
  } else if (rank == 1) {
    mpi::recv(data, 0);
  }
  //! [send]
  EXPECT_EQ(data.get()(99), rank < 2 ? 1.5 : 0);
}

TEST(ReferenceExamples, Requests) {
  const int rank = my_rank();
  const int neighbour = partner();
  //! [isend]
  const std::vector<int> mine{rank};
  std::vector<int> theirs(1);
  std::vector<mpi::Request> requests;
  requests.push_back(mpi::irecv(theirs, neighbour));
  requests.push_back(mpi::isend(mine, neighbour));
  mpi::wait_all(requests);  // theirs now holds the neighbour's rank
  //! [isend]
  EXPECT_EQ(theirs[0], neighbour);
}

TEST(ReferenceExamples, Collectives) {
  //! [all_reduce]
  std::vector<int> counts{1, 2};
  mpi::all_reduce(counts, counts);                          // sums each element over the ranks
  const int largest = mpi::all_reduce(counts[1], MPI_MAX);  // for a single number
  //! [all_reduce]
  EXPECT_EQ(largest, rank_count() + rank_count());

  //! [gather]
  const mpi::Shard own = mpi::shard(10);  // this rank's part of ten items
  std::vector<int> mine(own.size());
  std::iota(mine.begin(), mine.end(), own.begin);
  std::vector<int> all(10);
  mpi::gather(mine, all);  // On rank 0, all is now {0, 1, ..., 9}.
  //! [gather]
  EXPECT_EQ(all[9], my_rank() == 0 ? 9 : 0);
}

TEST(ReferenceExamples, Together) {
  const int rank = my_rank();
  int failed = -1;
  //! [together]
  try {
    mpi::together([&] {
      if (rank == 1) throw std::invalid_argument("bad input");
    });
  } catch (const mpi::RankError& error) {  // on every other rank
    failed = error.rank();
  } catch (const std::invalid_argument&) {  // on rank 1
    failed = rank;
  }
  //! [together]
  EXPECT_EQ(failed, 1);
}

TEST(ReferenceExamples, Devices) {
  //! [device_for_rank]
  const int device = mpi::device_for_rank();  // the device id to give to Kokkos::initialize
  //! [device_for_rank]
  EXPECT_GE(device, 0);

  //! [is_gpu_aware]
  const std::string route = mpi::is_gpu_aware() ? "from the GPU" : "through the host";
  //! [is_gpu_aware]
  EXPECT_FALSE(route.empty());
}

}  // namespace
