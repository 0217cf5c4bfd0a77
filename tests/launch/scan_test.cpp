#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Scans);

void offsets_in_place(Space space, std::vector<int>& counts) {
  const auto v = wherry::inout(counts);
  wherry::parallel_scan(
      space, "offsets", v.size(), KOKKOS_LAMBDA(Index i, int& sum, bool is_final) {
        const int count = v(i);
        if (is_final) v(i) = sum;
        sum += count;
      });
}

TEST_P(Scans, WorkInPlaceThroughALambda) {
  std::vector<int> v(10'000, 1);
  offsets_in_place(space(), v);
  EXPECT_EQ(v, counting(10'000));
}

struct Tally {
  int count = 0;
  KOKKOS_FUNCTION void operator+=(const Tally& other) { count += other.count; }
};

void rank_by_struct(Space space, std::vector<int>& ranks) {
  const auto v = wherry::overwrite(ranks);
  wherry::parallel_scan(
      space, "ranks", v.size(), KOKKOS_LAMBDA(Index i, Tally & sum, bool is_final) {
        if (is_final) v(i) = sum.count;
        sum += Tally{1};
      });
}

TEST_P(Scans, AddStructsWithTheirOperator) {
  std::vector<int> v(10'000);
  rank_by_struct(space(), v);
  EXPECT_EQ(v, counting(10'000));
}

struct Inclusive {};

struct RunningMax {
  In<int*> v;
  Overwrite<int*> most;
  KOKKOS_FUNCTION void operator()(Inclusive tag, Index i, int& part, bool is_final) const {
    join(tag, part, v(i));
    if (is_final) most(i) = part;
  }
  KOKKOS_FUNCTION static void init(Inclusive /*tag*/, int& part) { part = -1000; }
  KOKKOS_FUNCTION static void join(Inclusive /*tag*/, int& to, const int& from) {
    to = from > to ? from : to;
  }
};

TEST_P(Scans, UseTagsAndTheFunctorsHooksAndGiveATotalAnywhere) {
  std::vector<int> v(10'000);
  for (int i = 0; i < 10'000; ++i) v[i] = i % 2 == 0 ? i - 500 : -900;
  std::vector<int> expected(v.size());
  std::partial_sum(v.begin(), v.end(), expected.begin(),
                   [](int a, int b) { return std::max(a, b); });

  const auto all = wherry::Range{0, v.size()}.tag<Inclusive>();
  std::vector<int> most(v.size());
  wherry::parallel_scan(space(), "no total", all, RunningMax{v, most});
  EXPECT_EQ(most, expected);
  int total = 0;
  wherry::parallel_scan(space(), "total", all, RunningMax{v, most}, total);
  EXPECT_EQ(total, expected.back());
  const Kokkos::View<int> on_device("total");
  wherry::parallel_scan(space(), "total in a View", all, RunningMax{v, most}, on_device);
  EXPECT_EQ(memory_of(on_device)[0], expected.back());

  wherry::reset_transfers();
  wherry::parallel_scan(space(), "empty", wherry::Range{0, 0}.tag<Inclusive>(), RunningMax{v, most},
                        total);
  EXPECT_EQ(total, -1000);
  EXPECT_EQ(most, expected);
  EXPECT_EQ(moved(), Moved(0, 0));
}

struct RowOffsets {
  InOut<int*> rows;
  KOKKOS_FUNCTION void operator()(Index i, int& sum, bool is_final) const {
    const int count = rows(i);
    if (is_final) rows(i) = sum;
    sum += count;
  }
  KOKKOS_FUNCTION void operator()(Index i, int& sum) const { sum += rows(i); }
};

TEST_P(Scans, AResultInsideTheWrittenDataSurvivesTheCopyBack) {
  std::vector<int> rows{2, 3, 4, -1};
  wherry::parallel_scan(space(), "offsets", 3, RowOffsets{rows}, rows[3]);
  EXPECT_EQ(rows, (std::vector{0, 2, 5, 9}));
  wherry::parallel_reduce(space(), "sum", 3, RowOffsets{rows}, Kokkos::Sum<int>(rows[3]));
  EXPECT_EQ(rows[3], 7);

  const auto device = counted(DeviceView<int*>("rows", 4));
  wherry::parallel_reduce(space(), "sum", 4, RowOffsets{device}, Kokkos::subview(device, 0));
  EXPECT_EQ(memory_of(device), (std::vector{6, 1, 2, 3}));
}
