#include "cuda/slow.hpp"
#include "mpi/ranks.hpp"

using OnCuda = Clean;

template <class View>
void expect_finished_data(const View& packed) {
  const Kokkos::View<int*> from("from", 4);
  Kokkos::deep_copy(from, my_rank());
  std::vector<int> received(4);
  mpi::Request arrival = mpi::irecv(received, partner());
  handed_to_mpi();
  Kokkos::parallel_for(4, SlowAddOne<Kokkos::View<int*>, View>{from, packed});
  mpi::send(packed, partner());
  arrival.wait();
  EXPECT_EQ(received, std::vector(4, partner() + 1));
  EXPECT_LE(handed_to_mpi().device_pointers, mpi::is_gpu_aware() ? 1 : 0);
}

TEST_F(OnCuda, MpiSeesFinishedDataThatItCanReach) {
  expect_finished_data(Kokkos::View<int*>("device", 4));
  expect_finished_data(Kokkos::View<int*, Kokkos::CudaUVMSpace>("managed", 4));
  expect_finished_data(Kokkos::View<int*, Kokkos::CudaHostPinnedSpace>("pinned", 4));
}

TEST_F(OnCuda, AReceiveWaitsForAKernelThatStillReads) {
  const Kokkos::View<int*> in("in", 4);
  const Kokkos::View<int*> out("out", 4);
  const mpi::Request departure = mpi::isend(std::vector(4, 7), partner());
  Kokkos::parallel_for(4, SlowAddOne<Kokkos::View<int*>, Kokkos::View<int*>>{in, out});
  mpi::recv(in, partner());
  EXPECT_EQ(memory_of(out), std::vector(4, 1));
  EXPECT_EQ(memory_of(in), std::vector(4, 7));
}

TEST_F(OnCuda, KokkosRunsOnTheRanksDevice) {
  EXPECT_EQ(Kokkos::Cuda{}.cuda_device(), mpi::device_for_rank());
}
