#include "mpi/ranks.hpp"

TEST_ON_EACH_SPACE(Messages);
using Message = Clean;

struct AddToGrid {
  InOut<int**> grid;
  int amount;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { grid(i, j) += amount; }
};

namespace {

using Kokkos::ALL;

/// Sends to the partner, and receives from it.
template <class From, class To>
void swap_with_partner(bool blocks, const From& from, To&& to) {
  if (!blocks) {
    std::vector<mpi::Request> requests;
    requests.push_back(mpi::irecv(to, partner()));
    requests.push_back(mpi::isend(from, partner()));
    return mpi::wait_all(requests);
  }
  if (is_sender()) mpi::send(from, partner());
  mpi::recv(to, partner());
  if (!is_sender()) mpi::send(from, partner());
}

}  // namespace

TEST_P(Messages, AHaloExchangeMovesOnlyTheHalo) {
  constexpr Index n = 40;
  for (const bool blocks : {true, false}) {
    const wherry::Array<int**> grid("grid", n, n);
    const auto step = [&] {
      wherry::parallel_for(space(), "add", wherry::MDRange<2>{{0, 0}, {n, n}},
                           AddToGrid{grid, my_rank() + 1});
    };
    step();
    moved();
    handed_to_mpi();
    swap_with_partner(blocks, wherry::subview(grid, ALL, 1), wherry::subview(grid, ALL, 0));
    step();
    const bool is_direct = space() == Space::cuda && mpi::is_gpu_aware();
    const Index halo = is_direct ? 0 : 4 * n * copies_host();
    EXPECT_EQ(moved(), Moved(halo, halo));
    const Handed handed = handed_to_mpi();
    EXPECT_EQ(handed.bytes_sent, 4 * n);
    EXPECT_EQ(handed.device_pointers, is_direct ? 2 : 0);
    EXPECT_EQ(elements_of(wherry::subview(grid, ALL, 0)),
              std::vector(n, partner() + my_rank() + 2));
    EXPECT_EQ(elements_of(wherry::subview(grid, ALL, 2)), std::vector(n, 2 * my_rank() + 2));
  }
}

TEST_P(Messages, TakeAnSoAAndDataUnderAResident) {
  for (const bool blocks : {true, false}) {
    const wherry::Array<int*> numbers("numbers", counting(3, my_rank()));
    const wherry::Array<char*> letters("letters", counting<char>(3, 'a'));
    twice(space(), numbers);
    const wherry::SoA<char, int> rows("rows", 3);
    swap_with_partner(blocks, wherry::SoA<char, int>(letters, numbers), rows);
    EXPECT_EQ(rows.column<0>().get()(2), 'c');
    EXPECT_EQ(sum_of(space(), rows.column<1>()), 6 * partner() + 6);

    std::vector<int> kept{my_rank(), 10};
    wherry::Resident keep(kept);
    twice(space(), kept);
    swap_with_partner(blocks, wherry::in(kept.data(), 1), wherry::inout(kept.data() + 1, 1));
    twice(space(), kept);
    keep.release();
    EXPECT_EQ(kept, (std::vector{4 * my_rank(), 4 * partner()}));
  }
}

TEST_F(Message, KeepsEveryIndexAcrossLayoutsAndLeavesGapsAlone) {
  for (const bool blocks : {true, false}) {
    const auto left = counted(DeviceView<int**, Kokkos::LayoutLeft>("left", 2, 3));
    const HostView<int**> right("right", 2, 3);
    swap_with_partner(blocks, left, right);
    EXPECT_EQ(memory_of(right), (std::vector{0, 2, 4, 1, 3, 5}));

    const DeviceView<int**> wide("wide", 2, 5);
    swap_with_partner(blocks, right, Kokkos::subview(wide, ALL, std::pair{1, 4}));
    EXPECT_EQ(memory_of(wide), (std::vector{0, 0, 2, 4, 0, 0, 1, 3, 5, 0}));
  }
}

TEST_F(Message, MayBeEmptyOrLargeOrBeyondAnInt) {
  for (const bool blocks : {true, false}) {
    for (const Index size : {0, 1'000'000}) {
      std::vector<int> received(size);
      swap_with_partner(blocks, counting(size, my_rank()), received);
      EXPECT_EQ(received, counting(size, partner()));
    }
    const FewCounts few;
    for (const Index size : {7, 8, 21, 30}) {
      std::vector<double> received(size);
      swap_with_partner(blocks, counting<double>(size, my_rank()), received);
      EXPECT_EQ(received, counting<double>(size, partner()));
    }
  }
}

TEST_F(Message, MeetsPlainMpiAndSaysWhoSentIt) {
  std::vector<double> values{1.5, 2.5};
  if (is_sender()) {
    MPI_Send(values.data(), 2, MPI_DOUBLE, partner(), 7, MPI_COMM_WORLD);
    MPI_Recv(values.data(), 1, MPI_DOUBLE, partner(), 8, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    EXPECT_EQ(values[0], 2.5);
  } else {
    const DeviceView<double*> view("view", 2);
    const mpi::Envelope envelope = mpi::recv(view, MPI_ANY_SOURCE, MPI_ANY_TAG);
    EXPECT_EQ(std::pair(envelope.rank, envelope.tag), std::pair(partner(), 7));
    mpi::send(Kokkos::subview(view, 1), partner(), 8);
  }
  const std::vector<double> before = values;
  mpi::send(values, MPI_PROC_NULL);
  EXPECT_EQ(mpi::recv(values, MPI_PROC_NULL).rank, MPI_PROC_NULL);
  EXPECT_TRUE(mpi::irecv(values, MPI_PROC_NULL).test());
  EXPECT_EQ(values, before);
}

TEST_F(Message, DataIsFreeToUseWhileItIsUnderWay) {
  std::vector<int> out(100'000, my_rank());
  std::vector<int> in(100'000, -1);
  mpi::Request arrival = mpi::irecv(in, partner());
  EXPECT_FALSE(arrival.test());
  MPI_Barrier(MPI_COMM_WORLD);
  {
    const mpi::Request departure = mpi::isend(out, partner());
    std::fill(out.begin(), out.end(), -2);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  EXPECT_EQ(in, std::vector(100'000, -1));
  while (!arrival.test()) continue;
  EXPECT_EQ(in, std::vector(100'000, partner()));
  EXPECT_EQ(arrival.wait().rank, partner());
}

TEST_F(Message, OfTheWrongSizeIsAnErrorAndWritesNothing) {
  for (const Index size : {2, 4, 300'000}) {
    if (is_sender()) {
      for (int times = size < 5 ? 2 : 1; times > 0; --times)
        mpi::send(counting(size), partner(), 5);
      continue;
    }
    const wherry::Array<int*> three("three", std::vector(3, -1));
    EXPECT_TRUE(throws<wherry::ShapeError>(
        [&] { return mpi::recv(three, partner(), 5); },
        {"mpi::recv (messages_test.cpp:", "needs 12 bytes for \"three\" of the shape (3)",
         "sent " + std::to_string(4 * size) + " bytes with the tag 5"}));
    std::vector<int> fitting(size);
    mpi::recv(fitting, partner(), 5);
    EXPECT_EQ(fitting, counting(size));
    if (size > 4) continue;
    mpi::Request arrival = mpi::irecv(three, partner(), 5);
    for (int tries = 0; tries < 2; ++tries) {
      EXPECT_TRUE(throws<wherry::ShapeError>([&] { return arrival.wait(); },
                                             {size < 3 ? "sent 8 bytes" : "sent more"}));
    }
    EXPECT_EQ(elements_of(three), std::vector(3, -1));
  }
  MPI_Errhandler handler{};
  MPI_Comm_get_errhandler(MPI_COMM_WORLD, &handler);
  EXPECT_EQ(handler, MPI_ERRORS_ARE_FATAL);
  MPI_Errhandler_free(&handler);
}

// Run by itself, since it ends the job. Open MPI does not see the fault within one rank.
TEST_F(Message, DISABLED_ThatIsFarTooLongEndsTheJob) {
  std::vector<int> five(5);
  const int other = rank_count() > 1 ? partner() : 0;
  mpi::Request arrival = mpi::irecv(five, other);
  mpi::send(counting(10), other);
  EXPECT_NO_THROW(arrival.wait());
}

TEST_F(Message, WaitsOutAGuardButNotAResize) {
  const wherry::Array<int*> in("in", 1);
  mpi::Request arrival = mpi::irecv(in, partner());
  mpi::send(counting(1, 9), partner());
  {
    const auto guard = in.host_read();
    EXPECT_TRUE(throws<wherry::AccessError>([&] { return arrival.wait(); }, {"\"in\""}));
  }
  arrival.wait();
  EXPECT_EQ(in.get()(0), 9);

  arrival = mpi::irecv(in, partner());
  in.resize(2);
  mpi::send(counting(1), partner());
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { return arrival.wait(); }, {"was resized"}));
}

TEST_F(Message, ThatACancelledReceiveLeftBehindIsNotTakenForTheNext) {
  for (const int awaited_tag : {3, MPI_ANY_TAG}) {
    MPI_Comm comm = MPI_COMM_NULL;
    MPI_Comm_dup(MPI_COMM_WORLD, &comm);
    std::vector<int> v{-1};
    const auto exchange = [&](int step, MPI_Comm on) {
      const mpi::Request departure = mpi::isend(counting(1, step), partner(), 3, on);
      mpi::irecv(v, partner(), 3, on).wait();
    };
    exchange(0, comm);
    MPI_Barrier(comm);
    EXPECT_TRUE(throws(
        [&] {
          const mpi::Request cancelled = mpi::irecv(v, partner(), awaited_tag, comm);
          throw wherry::Error("the step is rejected");
        },
        {"rejected"}));
    MPI_Barrier(comm);
    mpi::isend(counting(1, 1), partner(), 3, comm).wait();  // that step's, from a slower rank

    EXPECT_TRUE(throws([&] { exchange(2, comm); },
                       {"with the tag 3", "meant for mpi::irecv (messages_test.cpp:"}));
    EXPECT_TRUE(throws([&] { return mpi::recv(v, partner(), 3, comm); }, {"MPI_Comm_dup"}));
    EXPECT_EQ(v[0], 0);
    MPI_Recv(v.data(), 1, MPI_INT, partner(), 3, comm, MPI_STATUS_IGNORE);

    MPI_Comm fresh = MPI_COMM_NULL;
    MPI_Comm_dup(comm, &fresh);
    MPI_Comm_free(&comm);
    exchange(3, fresh);
    EXPECT_EQ(v[0], 3);
    MPI_Comm_free(&fresh);
  }
}

TEST_F(Message, WithOneRowTooManyForAnSoAIsAnError) {
  const wherry::SoA<char, double> three("three", 3);
  mpi::Request arrival = mpi::irecv(three, partner());
  mpi::send(wherry::SoA<char, double>("four", 4), partner());
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { return arrival.wait(); }, {"sent more"}));
}

TEST_F(Message, IsGivenUpWhenAnExceptionPasses) {
  std::vector<int> v{1};
  const auto fail = [&] {
    const mpi::Request never = mpi::irecv(v, partner(), 99);
    mpi::send(v, rank_count());
  };
  EXPECT_TRUE(throws(fail, {"has the receiver " + std::to_string(rank_count()),
                            "has " + std::to_string(rank_count()) + " ranks"}));
  const mpi::Request later = mpi::isend(counting(1, 7), partner(), 98);
  mpi::recv(v, partner(), 98);
  EXPECT_EQ(v[0], 7);
  EXPECT_TRUE(throws([&] { mpi::send(v, 0, -5); }, {"has the tag -5"}));
  EXPECT_TRUE(throws([&] { return mpi::recv(v, 0, 0, MPI_COMM_NULL); }, {"MPI_COMM_NULL"}));
}
