#include <wherry/kokkos.hpp>

#include "support/spaces.hpp"

TEST_ON_EACH_SPACE(BoxReductions);

namespace box_reduce_test {

namespace kk = wherry::kokkos;

struct Greatest {};

/// Each form of reduction, over the values of a cube.
struct OverCube {
  In<int***> cube;

  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k, Index& sum) const {
    sum += cube(i, j, k);
  }
  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k, int& least, Index& count,
                                  int& most) const {
    least = cube(i, j, k) < least ? cube(i, j, k) : least;
    most = cube(i, j, k) > most ? cube(i, j, k) : most;
    ++count;
  }

  KOKKOS_FUNCTION void operator()(Greatest tag, Index i, Index j, Index k, int& most) const {
    join(tag, most, -cube(i, j, k));
  }
  KOKKOS_FUNCTION void init(Greatest /*tag*/, int& most) const {
    most = -1'000'000 - cube.extent_int(0);
  }
  KOKKOS_FUNCTION static void join(Greatest /*tag*/, int& to, const int& from) {
    to = from > to ? from : to;
  }
  KOKKOS_FUNCTION static void final(Greatest /*tag*/, int& most) { most = -most; }
};

struct CountResidues {
  using value_type = int[];
  int value_count;
  In<int***> cube;
  KOKKOS_FUNCTION void operator()(int i, int j, int k, int* counts) const {
    ++counts[cube(i, j, k) % value_count];
  }
};

template <class Layout>
void expect_each_form_is_right(Space space, int a, int b, int c) {
  const auto cube = counted(HostView<int***, Layout>("cube", a + 1, b + 3, c + 2));
  const wherry::MDRange<3> box{{1, 2, 1}, {a + 1, b + 2, c + 1}};
  Index expected_sum = 0;
  std::vector<int> expected_counts(3);
  for (int n = 0; n < a * b * c; ++n) {
    const int value = cube(1 + n % a, 2 + n / a % b, 1 + n / a / b);
    expected_sum += value;
    ++expected_counts[value % 3];
  }

  Index sum = 0;
  wherry::parallel_reduce(space, "sum", box, OverCube{cube}, sum);
  EXPECT_EQ(sum, expected_sum);

  int least = 0;
  int most = 0;
  wherry::parallel_reduce(space, "several", box, OverCube{cube}, Kokkos::Min<int>(least), sum,
                          Kokkos::Max<int>(most));
  EXPECT_EQ(std::tuple(least, sum, most), std::tuple(cube(1, 2, 1), a * b * c, cube(a, b + 1, c)));

  wherry::parallel_reduce(space, "hooks", box.tag<Greatest>(), OverCube{cube}, most);
  EXPECT_EQ(most, least);
  const wherry::MDRange<3> empty{{0, 1, 0}, {a, 1, c}};
  wherry::parallel_reduce(space, "hooks alone", empty.tag<Greatest>(), OverCube{cube}, most);
  EXPECT_EQ(most, 1'000'001 + a);

  std::vector<int> counts(3, -1);
  wherry::parallel_reduce(space, "array", box, CountResidues{3, cube}, counts.data());
  EXPECT_EQ(counts, expected_counts);
}

TEST_P(BoxReductions, TakeHooksTagsArraysAndSeveralResultsInAnyShape) {
  const std::vector<std::array<int, 3>> shapes{
      {1, 1, 1}, {5, 7, 90}, {33, 31, 35}, {20'001, 2, 1}, {1, 2, 20'001}};
  for (const auto& [a, b, c] : shapes) {
    SCOPED_TRACE(testing::Message() << a << " x " << b << " x " << c);
    expect_each_form_is_right<Kokkos::LayoutLeft>(space(), a, b, c);
    expect_each_form_is_right<Kokkos::LayoutRight>(space(), a, b, c);
  }
}

/// Counts the points whose element does not follow the one that its thread met before.
template <class Cube>
struct CountJumps {
  Cube cube;
  void operator()(Index i, Index j, Index k, int& jumps, int& last) const {
    jumps += cube(i, j, k) == last + 1 ? 0 : 1;
    last = cube(i, j, k);
  }
};

inline void expect_a_jump_for_each_thread_at_most(int jumps) {
  EXPECT_GE(jumps, 1);
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): only in old Kokkos
  EXPECT_LE(jumps, HostExec{}.concurrency());
}

template <class Layout>
void expect_memory_order() {
  const auto cube = counted(HostView<int***, Layout>("cube", 30, 41, 52));
  int jumps = 0;
  int last = 0;
  wherry::parallel_reduce(HostExec{}, "own", wherry::MDRange<3>{{0, 0, 0}, {30, 41, 52}},
                          CountJumps<In<int***>>{cube}, jumps, last);
  expect_a_jump_for_each_thread_at_most(jumps);
  kk::parallel_reduce("renamed", kk::MDRangePolicy<HostExec, kk::Rank<3>>({0, 0, 0}, {30, 41, 52}),
                      CountJumps<kk::View<const int***, Layout, kk::HostSpace>>{cube}, jumps, last);
  expect_a_jump_for_each_thread_at_most(jumps);
}

TEST(HostBoxes, GiveEachThreadOneStretchOfMemoryInOrder) {
  expect_memory_order<Kokkos::LayoutLeft>();
  expect_memory_order<Kokkos::LayoutRight>();
}

struct IndexFlatData {
  In<int**> table;
  void operator()(Index i, Index j, int& jumps, int& last) const {
    jumps += i * 50 + j == last + 1 ? 0 : 1;
    last = static_cast<int>(i * 50 + j);
  }
};

TEST(HostBoxes, RunAlongTheLastIndexWhereOnlyASmallTableHasALayout) {
  int jumps = 0;
  int last = 0;
  wherry::parallel_reduce(HostExec{}, "flat", wherry::MDRange<2>{{0, 0}, {40, 50}},
                          IndexFlatData{HostView<int**, Kokkos::LayoutLeft>("table", 3, 3)}, jumps,
                          last);
  expect_a_jump_for_each_thread_at_most(jumps);
}

using Least = Kokkos::ValLocScalar<int, Index>;

struct FindLeast {
  In<int**> grid;
  void operator()(Index i, Index j, Least& least) const {
    if (grid(i, j) >= least.val) return;
    least.val = grid(i, j);
    least.loc = i * 70 + j;
  }
  void operator()(Index i, Index j, int& count, Least& least) const {
    ++count;
    (*this)(i, j, least);
  }
};

TEST(HostBoxes, FindTheLowestPlaceOfEqualExtremesInColumnMajorData) {
  const HostView<int**, Kokkos::LayoutLeft> grid("grid", 60, 70);
  grid(2, 1) = grid(0, 3) = grid(1, 68) = -1;
  const wherry::MDRange<2> box{{0, 0}, {60, 70}};
  Least alone;
  wherry::parallel_reduce(HostExec{}, "alone", box, FindLeast{grid},
                          Kokkos::MinLoc<int, Index>(alone));
  EXPECT_EQ(alone.loc, 3);
  Least among;
  int count = 0;
  wherry::parallel_reduce(HostExec{}, "among others", box, FindLeast{grid}, count,
                          Kokkos::MinLoc<int, Index>(among));
  EXPECT_EQ(std::pair(count, among.loc), std::pair(60 * 70, Index{3}));
}

struct PointsIntoItself {
  int* sum;
  int room;
};

struct AddThroughTheValue {
  using value_type = PointsIntoItself;
  static void init(value_type& value) { value = {&value.room, 0}; }
  static void join(value_type& to, const value_type& from) { to.room += from.room; }
  void operator()(Index /*i*/, Index /*j*/, value_type& value) const { ++*value.sum; }
};

TEST(HostBoxes, AccumulateAClassWhereItWasInitialised) {
  PointsIntoItself total{};
  wherry::parallel_reduce(HostExec{}, "self", wherry::MDRange<2>{{0, 0}, {10, 10}},
                          AddThroughTheValue{}, total);
  EXPECT_EQ(total.room, 100);
}

struct AddAnyIndices {
  using value_type = Index;
  template <class I>
  void operator()(I /*i*/, Index& sum) const {
    ++sum;
  }
  template <class I>
  void operator()(I i, I j, Index& sum) const {
    sum += i * 100'000 + j;
  }
};

TEST(HostBoxes, GiveTheIndicesThatKokkosGivesForANarrowIndexType) {
  Index sum = 0;
  using Shorts = kk::RangePolicy<wherry::detail::PlainHostExec, kk::IndexType<short>>;
  kk::parallel_reduce(Shorts(-20'000, 20'000), AddAnyIndices{}, sum);
  EXPECT_EQ(sum, 40'000);
  using Ints = kk::MDRangePolicy<HostExec, kk::Rank<2>, kk::IndexType<int>>;
  kk::parallel_reduce(Ints({30'000, 0}, {30'001, 2}), AddAnyIndices{}, sum);
  EXPECT_EQ(sum, 6'000'000'001);
}

struct AddInts {
  void operator()(int i, Index& sum) const { sum += i; }
};
struct AddLastInts {
  void operator()(int /*i*/, int j, Index& sum) const { sum += j; }
};

TEST(HostBoxes, ReachTheLargestIndexThatAFunctorTakes) {
  constexpr Index end = Index{1} << 31;
  Index sum = 0;
  kk::parallel_reduce(kk::RangePolicy<HostExec>(end - 2, end), AddInts{}, sum);
  EXPECT_EQ(sum, 2 * end - 3);
  wherry::parallel_reduce(HostExec{}, "box", wherry::MDRange<2>{{0, end - 2}, {1, end}},
                          AddLastInts{}, sum);
  EXPECT_EQ(sum, 2 * end - 3);
}

struct CountOwners {
  HostView<int*> real;
  void operator()(int /*i*/, int& added) const {
    const int before = real.use_count();
    const HostView<int*> copy = real;  // NOLINT(performance-unnecessary-copy-initialization)
    added += copy.use_count() - before;
  }
};

TEST(HostBoxes, CountNoReferencesToTheRealViewsThatAKernelCopies) {
  int added = -1;
  kk::parallel_reduce(kk::RangePolicy<HostExec>(0, 1), CountOwners{HostView<int*>("real", 1)},
                      added);
  EXPECT_EQ(added, 0);
}

}  // namespace box_reduce_test
