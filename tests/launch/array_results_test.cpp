#include "support/kernels.hpp"

namespace array_results {

using wherry::Array;
using wherry::into;

TEST_ON_EACH_SPACE(ArrayResults);

struct SumAndLeast {
  In<int*> v;
  KOKKOS_FUNCTION void operator()(Index i, Index& sum, int& least) const {
    sum += v(i);
    least = v(i) < least ? v(i) : least;
  }
};

struct FindLeast {
  In<int**> v;
  KOKKOS_FUNCTION void operator()(Index i, Index j, Kokkos::ValLocScalar<int, Index>& least) const {
    if (v(i, j) >= least.val) return;
    least.val = v(i, j);
    least.loc = i * v.extent_int(1) + j;
  }
};

struct Histogram {
  using value_type = int[];
  unsigned value_count;
  In<int*> v;
  KOKKOS_FUNCTION void operator()(Index i, int* counts) const { ++counts[v(i) % value_count]; }
};

struct SumInTeams {
  In<int*> v;
  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team, Index& sum) const {
    if (team.team_rank() == 0) sum += v(team.league_rank());
  }
};

struct AddScalar {
  In<Index> scalar;
  InOut<int*> v;
  KOKKOS_FUNCTION void operator()(Index i) const { v(i) += static_cast<int>(scalar()); }
};

struct ItselfTwice {
  KOKKOS_FUNCTION std::tuple<Index, int> operator()(int x) const { return {x, x}; }
};

TEST_P(ArrayResults, StayWhereTheKernelRanAndFeedTheNext) {
  const Array<int*> v("v", counting(1000));
  const Array<Index> sum("sum");
  sum.host_write()() = 77;
  v.prefetch(space());
  moved();
  wherry::parallel_reduce(space(), "sum", 1000, Sum{v}, sum);
  wherry::parallel_for(space(), "add", 1000, AddScalar{sum, v});
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(sum.get()(), 499'500);
  EXPECT_EQ(moved(), Moved(0, copies_host() * 8));
  EXPECT_EQ(v.get()(3), 499'503);
}

TEST_P(ArrayResults, AreConvertedAndTakeReducersTeamsAndOneElementOfMany) {
  const Array<int*> v("v", counting(1000, 5));
  const Array<double*> history("history", std::vector{-1.0, -1.0, -1.0});
  const Array<int> least("least");
  v.prefetch(space());
  history.prefetch(space());
  moved();
  wherry::parallel_reduce(space(), "both", 1000, SumAndLeast{v}, wherry::subview(history, 1),
                          into<Kokkos::Min<int>>(least));
  wherry::parallel_reduce(space(), "teams", wherry::Teams{10}, SumInTeams{v},
                          wherry::subview(history, 2));
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(memory_of(history.get()), (std::vector<double>{-1, 504'500, 95}));
  EXPECT_EQ(least.get()(), 5);

  Index on_host = 0;
  wherry::parallel_reduce(space(), "mixed", wherry::Range{3, 5}, SumAndLeast{v}, on_host,
                          into<Kokkos::Min<int>>(least));
  EXPECT_EQ(on_host, 17);
  EXPECT_EQ(least.get()(), 8);
}

TEST_P(ArrayResults, HoldTheLowestPlaceOfEqualExtremesInEitherLayout) {
  const auto expect_first = [&](const auto& v) {
    for (const int j : {900, 600}) v.host_write()(j == 900 ? 400 : 1300, j) = -1;
    const Array<Kokkos::ValLocScalar<int, Index>> least("least");
    wherry::parallel_reduce(space(), "least", wherry::MDRange<2>{{0, 0}, {2048, 1024}},
                            FindLeast{v}, into<Kokkos::MinLoc<int, Index>>(least));
    EXPECT_EQ(least.host_read()().loc, 400 * 1024 + 900);
  };
  expect_first(Array<int**>("right", 2048, 1024));
  expect_first(Array<int**, Kokkos::LayoutLeft>("left", 2048, 1024));
}

TEST_P(ArrayResults, OfSeveralElementsKeepTheirTailAndMayBeStrided) {
  const Array<int*> v("v", counting(1000));
  const Array<int*> longer("longer", counting(4));
  wherry::parallel_reduce(space(), "count", 1000, Histogram{3, v}, longer);
  EXPECT_EQ(memory_of(longer.get()), (std::vector{334, 333, 333, 3}));
  const Array<float**> table("table", 2, 2);
  wherry::parallel_reduce(space(), "count", 5, Histogram{2, v},
                          wherry::subview(table, Kokkos::ALL, 1));
  EXPECT_EQ(memory_of(table.get()), (std::vector<float>{0, 3, 0, 2}));
  EXPECT_TRUE(throws<wherry::ShapeError>(
      [&] {
        wherry::parallel_reduce(space(), "count", 5, Histogram{5, v}, longer);
      },
      {"5 values", "(4)"}));
  EXPECT_TRUE(throws<wherry::ShapeError>(
      [&] { wherry::parallel_reduce(space(), "sum", 5, Sum{v}, Array<Index>()); }, {"1 value"}));
}

TEST_P(ArrayResults, GetTheIdentityFromAnEmptyPolicy) {
  const Array<int*> v("v", counting(3));
  const Array<Index*> sums("sums", std::vector<Index>{1, 1, 1, 1});
  const Array<int> least("least");
  wherry::parallel_reduce(space(), "both", 0, SumAndLeast{v}, wherry::subview(sums, 0),
                          into<Kokkos::Min<int>>(least));
  wherry::parallel_reduce(space(), "teams", wherry::Teams{0}, SumInTeams{v},
                          wherry::subview(sums, 1));
  wherry::parallel_scan(space(), "scan", 0, ScanInPlace<int>{v}, wherry::subview(sums, 2));
  const Array<int> most("most");
  wherry::map_reduce(space(), "map",
                     std::tuple{wherry::subview(sums, 3), into<Kokkos::Max<int>>(most)},
                     ItselfTwice{}, Array<int*>("none", 0));
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(memory_of(sums.get()), std::vector<Index>(4, 0));
  EXPECT_EQ(least.get()(), std::numeric_limits<int>::max());
  EXPECT_EQ(most.get()(), std::numeric_limits<int>::min());
}

TEST_P(ArrayResults, TakeTheTotalOfAScanEvenInsideItsData) {
  const Array<int*> v("v", std::vector{2, 3, 4, -1});
  wherry::parallel_scan(space(), "running", 3, ScanInPlace<int>{v}, wherry::subview(v, 3));
  EXPECT_EQ(memory_of(v.get()), (std::vector{2, 5, 9, 9}));
}

TEST_P(ArrayResults, TakeThoseOfAMapOverTrackedOrBorrowedData) {
  const std::vector<int> borrowed = counting(5'000'000);
  const Array<int*> tracked("tracked", borrowed);
  tracked.prefetch(space());
  const Array<Index> sum("sum");
  const Array<int> most("most");
  const auto expect_right = [&](const auto& values, Index bytes) {
    wherry::deep_copy(space(), sum, 0);
    wherry::deep_copy(space(), most, 0);
    moved();
    wherry::map_reduce(space(), "both", std::tuple{sum, into<Kokkos::Max<int>>(most)},
                       ItselfTwice{}, values);
    EXPECT_GE(moved().first, bytes);
    EXPECT_EQ(sum.get()(), Index{2'500'000} * 4'999'999);
    EXPECT_EQ(most.get()(), 4'999'999);
  };
  expect_right(tracked, 0);
  expect_right(borrowed, copies_host() * 20'000'000);
}

TEST_P(ArrayResults, AreRefusedUnderAGuard) {
  const Array<Index> sum("sum");
  const auto guard = sum.host_read();
  const std::vector<int> v{1};
  EXPECT_TRUE(throws<wherry::AccessError>(
      [&] { wherry::parallel_reduce(space(), "sum", 1, Sum{v}, sum); }, {"\"sum\"", "guard"}));
}

}  // namespace array_results
