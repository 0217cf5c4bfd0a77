#include <complex>

#include "device/devices.hpp"
#include "mpi/ranks.hpp"

TEST_ON_EACH_SPACE(Collectives);
using Collective = Clean;

namespace {

int sum_of_ranks() { return rank_count() * (rank_count() - 1) / 2; }
bool is_last() { return my_rank() == rank_count() - 1; }

struct Span {
  int low;
  int high;
};

// NOLINTNEXTLINE(readability-non-const-parameter): MPI's signature
void join_spans(void* from, void* to, int* count, MPI_Datatype* /*type*/) {
  for (int i = 0; i < *count; ++i) {
    Span& span = static_cast<Span*>(to)[i];
    const Span& other = static_cast<const Span*>(from)[i];
    span = {std::min(span.low, other.low), std::max(span.high, other.high)};
  }
}

}  // namespace

TEST_P(Collectives, AllReduceAStridedPartInPlace) {
  const std::vector<int> values = counting(6, my_rank());
  const wherry::Array<int**> grid("grid", wherry::in(values.data(), 3, 2));
  const auto column = wherry::subview(grid, Kokkos::ALL, 1);
  twice(space(), column);
  mpi::all_reduce(column, column);
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(grid.get()(i, 0), 2 * i + my_rank());
    EXPECT_EQ(grid.get()(i, 1), 2 * (rank_count() * (2 * i + 1) + sum_of_ranks()));
  }
}

TEST_P(Collectives, GatherUnevenSharesOfAnSoA) {
  const wherry::Array<int*> numbers("numbers", std::vector(my_rank(), my_rank()));
  const wherry::Array<char*> letters("letters", std::vector<char>(my_rank(), 'a'));
  twice(space(), numbers);
  const wherry::SoA<char, int> all("all", is_last() ? sum_of_ranks() : 0);
  mpi::gather(wherry::SoA<char, int>(letters, numbers), all, rank_count() - 1);
  if (!is_last()) return;
  std::vector<int> expected;
  for (int rank = 0; rank < rank_count(); ++rank) expected.insert(expected.end(), rank, 2 * rank);
  EXPECT_EQ(elements_of(all.column<1>()), expected);
  EXPECT_EQ(elements_of(all.column<0>()), std::vector<char>(sum_of_ranks(), 'a'));
}

TEST_F(Collective, AllReduceTakesScalarsAndAnyOperation) {
  EXPECT_EQ(mpi::all_reduce(my_rank()), sum_of_ranks());
  EXPECT_EQ(mpi::all_reduce(my_rank() + 0.5F, MPI_MIN), 0.5F);
  EXPECT_EQ(mpi::all_reduce(std::complex<double>(1, my_rank())),
            std::complex<double>(rank_count(), sum_of_ranks()));
  EXPECT_TRUE(mpi::all_reduce(is_last(), MPI_LOR));

  std::vector<Span> spans{{my_rank(), my_rank()}};
  EXPECT_TRUE(throws([&] { mpi::all_reduce(spans, spans); },
                     {"cannot apply MPI_SUM to the 8-byte structs"}));
  MPI_Op join{};
  MPI_Op_create(join_spans, 1, &join);
  mpi::all_reduce(spans, spans, join);
  MPI_Op_free(&join);
  EXPECT_EQ(std::pair(spans[0].low, spans[0].high), std::pair(0, rank_count() - 1));
}

TEST_F(Collective, WorkAcrossLayoutsAndBeyondAnInt) {
  for (const bool overflows : {false, true}) {
    std::optional<FewCounts> few;
    if (overflows) few.emplace();
    const auto left_of = [](int rank) {
      const DeviceView<int**, Kokkos::LayoutLeft> left("left", 5, 2);
      std::vector<int> values = counting(10, 100 * rank);
      Kokkos::deep_copy(left, HostView<int**, Kokkos::LayoutLeft>(values.data(), 5, 2));
      return left;
    };
    const auto left = left_of(my_rank());
    const DeviceView<int**> right("right", 5, 2);
    mpi::all_reduce(left, right, MPI_MAX);
    EXPECT_EQ(memory_of(right), elements_of(left_of(rank_count() - 1)));

    const DeviceView<int***> stacked("stacked", rank_count(), 5, 2);
    mpi::gather(left, stacked, 1);
    std::vector<int> expected;
    for (int rank = 0; rank < rank_count(); ++rank) {
      const std::vector<int> theirs = elements_of(left_of(rank));
      expected.insert(expected.end(), theirs.begin(), theirs.end());
    }
    EXPECT_EQ(memory_of(stacked), my_rank() == 1 ? expected : std::vector<int>(expected.size()));
  }
}

TEST_F(Collective, RanksThatDisagreeAllHearOfIt) {
  const std::string last = "rank " + std::to_string(rank_count() - 1);
  std::vector<int> v(is_last() ? 3 : 2, 1);
  EXPECT_TRUE(throws<wherry::ShapeError>(
      [&] { mpi::all_reduce(v, v); },
      {"rank 0 reduces (2) 4-byte integers by MPI_SUM, and " + last + " reduces (3)"}));
  EXPECT_EQ(v[0], 1);
  EXPECT_TRUE(throws([&] { return mpi::all_reduce(1, is_last() ? MPI_MAX : MPI_MIN); },
                     {"by MPI_MIN", "by MPI_MAX"}));
  std::vector<int> small(1);
  EXPECT_TRUE(throws([&] { mpi::all_reduce(small, is_last() ? v : small); }, {"has room for (3)"}));
  EXPECT_TRUE(throws([&] { mpi::gather(v, small); },
                     {"needs room for " + std::to_string(2 * rank_count() + 1) + " times"}));
  EXPECT_TRUE(throws([&] { mpi::gather(v, small, my_rank()); }, {"on rank 0", "on rank 1"}));
  EXPECT_TRUE(throws([&] { mpi::gather(v, small, -1); }, {"has the root -1"}));
  EXPECT_EQ(mpi::all_reduce(1), rank_count());
}

TEST_F(Collective, AnErrorOnOneRankReachesAll) {
  try {
    mpi::together([] {
      if (is_last()) throw std::out_of_range("no such file");
    });
    ADD_FAILURE() << "nothing was thrown";
  } catch (const mpi::RankError& error) {
    EXPECT_FALSE(is_last());
    EXPECT_EQ(error.rank(), rank_count() - 1);
    EXPECT_TRUE(holds(error.what(), {"failed: no such file"}));
  } catch (const std::out_of_range&) {
    EXPECT_TRUE(is_last());
  }
}

TEST_F(Collective, AnErrorReachesRanksThatWaitInAnInnerCall) {
  for (const bool is_swallowed : {false, true}) {
    const auto work = [&] {
      if (is_last()) throw wherry::Error("too early.");
      for (int call = 0; call < 2; ++call) {
        try {
          mpi::together([] { static_cast<void>(mpi::all_reduce(1)); });
        } catch (const mpi::RankError&) {
          if (!is_swallowed) throw;
        }
      }
    };
    EXPECT_TRUE(throws([&] { mpi::together(work); }, {"too early."}));
    EXPECT_TRUE(throws([] { mpi::together([] { static_cast<void>(mpi::all_reduce('a')); }); },
                       {"cannot apply"}));
    EXPECT_EQ(mpi::all_reduce(1), rank_count());
  }
}

TEST_F(Collective, ShardsCoverEverythingEvenly) {
  for (const Index count : {0, 1, 7, 1001}) {
    const mpi::Shard own = mpi::shard(count);
    const Index size = own.size();
    Index end = 0;
    MPI_Scan(&size, &end, 1, MPI_INT64_T, MPI_SUM, MPI_COMM_WORLD);
    EXPECT_EQ(own.end, end);
    EXPECT_EQ(mpi::all_reduce(size), count);
    EXPECT_LE(mpi::all_reduce(size, MPI_MAX) - mpi::all_reduce(size, MPI_MIN), 1);
  }
  EXPECT_TRUE(throws([] { return mpi::shard(-1); }, {"-1 items"}));
}

TEST_F(Collective, RanksOfANodeTakeItsGpusInTurn) {
  EXPECT_EQ(mpi::device_for_rank(), my_rank() % std::max(wherry::detail::device_count(), 1));
}
