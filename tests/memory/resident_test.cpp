#include "support/grids.hpp"

TEST_ON_EACH_SPACE(Residents);

using wherry::AccessError;
using wherry::Resident;

TEST_P(Residents, TurnManyCopiesIntoOneEachWay) {
  std::vector<int> v{1, 2, 3};
  const auto view = counted(HostView<int*>("view", 2));
  wherry::set_mismatch(wherry::Mismatch::error);
  Resident keep(v, view);
  for (int i = 0; i < 10; ++i) {
    twice(space(), v);
    EXPECT_EQ(sum_of(space(), view), 1);
  }
  EXPECT_EQ(moved(), Moved(20 * copies_host(), 0));
  keep.release();
  EXPECT_EQ(moved(), Moved(0, 12 * copies_host()));
  EXPECT_EQ(v, (std::vector{1024, 2048, 3072}));

  wherry::set_mismatch(wherry::Mismatch::copy);
  v[0] = 1;
  twice(space(), v);
  EXPECT_EQ(v[0], 2);
}

TEST_P(Residents, AreReachedThroughGuardsAndEndWithTheirScope) {
  std::vector<int> v{1, 2};
  {
    const Resident keep(v);
    twice(space(), v);
    EXPECT_EQ(wherry::host_read(v)(1), 4);
    wherry::host_write(v)(0) = 10;
    twice(space(), v);
    EXPECT_EQ(wherry::get(v)(0), 20);
    twice(space(), v);
  }
  EXPECT_EQ(v, (std::vector{40, 16}));
}

TEST_P(Residents, TrackDeviceViewsToo) {
  const auto view = counted(DeviceView<int*>("view", 3));
  Resident keep(view);
  for (int i = 0; i < 3; ++i) twice(space(), view);
  const Moved before_release = moved();
  EXPECT_LE(before_release.first + before_release.second, 12);
  keep.release();
  EXPECT_EQ(memory_of(view), (std::vector{0, 8, 16}));
}

TEST_P(Residents, CoverEveryAliasOfTheirMemory) {
  std::vector<int> v(512);
  const HostView<int***> cube(v.data(), 8, 8, 8);
  Resident keep(v);
  number(space(), cube);
  EXPECT_EQ(wherry::host_read(Kokkos::subview(cube, Kokkos::ALL, Kokkos::ALL, 3))(5, 4), 543);
  EXPECT_EQ(moved(), Moved(0, 256 * copies_host()));
  twice(space(), wherry::inout(v.data() + 7, 3));
  const Kokkos::View<int*, Kokkos::LayoutStride, Kokkos::HostSpace> diagonal(
      v.data(), Kokkos::LayoutStride(8, 73));
  const std::vector<int> marks(8, -1);
  wherry::parallel_for(space(), "diagonal", 8, Copy<>{marks, diagonal});
  keep.release();
  EXPECT_EQ(std::vector<int>(&v[6], &v[11]), (std::vector{6, 14, 20, 22, 12}));
  EXPECT_EQ(cube(3, 3, 3), -1);
  EXPECT_EQ(cube(3, 3, 4), 334);
}

TEST_P(Residents, OfAStridedViewLeaveItsGapsAlone) {
  const auto matrix = counted(HostView<int**>("matrix", 3, 2));
  const auto column = Kokkos::subview(matrix, Kokkos::ALL, 1);
  Resident keep(column);
  twice(space(), column);
  matrix(1, 0) = -1;
  twice(space(), Kokkos::subview(matrix, Kokkos::ALL, 0));
  EXPECT_TRUE(throws<AccessError>([&] { add(space(), matrix, 1); },
                                  {"\"add\"", "(3, 2)", "only \"matrix\" of the shape (3)"}));
  keep.release();
  EXPECT_EQ(memory_of(matrix), (std::vector{0, 2, -2, 6, 8, 10}));
}

TEST_P(Residents, Nest) {
  std::vector<int> v{1, 2};
  Resident outer(v);
  {
    const Resident again(v, wherry::in(v.data(), 1));
    twice(space(), v);
  }
  EXPECT_EQ(v, (std::vector{2, 4}));
  Resident part(wherry::in(v.data(), 1));
  twice(space(), v);
  EXPECT_TRUE(throws<AccessError>([&] { outer.release(); }, {"Release that one first"}));
  part.release();
  outer.release();
  EXPECT_EQ(v, (std::vector{4, 8}));
}

TEST_P(Residents, AReleaseUnderAGuardThrowsAndLosesNothing) {
  std::vector<int> v{1, 2};
  Resident keep(v);
  twice(space(), v);
  auto guard = wherry::host_write(v.data(), 1);
  EXPECT_TRUE(throws<AccessError>([&] { keep.release(); }, {"Resident::release", "host_write"}));
  guard(0) = 7;
  guard.release();
  keep.release();
  EXPECT_EQ(v, (std::vector{7, 4}));
}

TEST_P(Residents, SeeAResultThatLandsInTheirMemory) {
  std::vector<Index> totals{1, 1};
  const std::vector<int> terms{3, 4};
  Resident keep(totals);
  wherry::parallel_for(space(), "twice", 2, Double<Index>{totals});
  wherry::parallel_reduce(space(), "sum", 2, Sum{terms}, totals[1]);
  wherry::parallel_for(space(), "twice", 2, Double<Index>{totals});
  keep.release();
  EXPECT_EQ(totals, (std::vector<Index>{4, 14}));
}

struct CountAndDoubleTheFirst {
  InOut<Index*> v;
  KOKKOS_FUNCTION void operator()(Index i, Index& count) const {
    if (i == 0) v(0) *= 2;
    ++count;
  }
};

TEST_P(Residents, KeepAResultThatLiesInDataOfTheSameLaunch) {
  std::vector<Index> totals{1, 1};
  Resident keep(totals);
  wherry::parallel_reduce(space(), "count", 5, CountAndDoubleTheFirst{totals}, totals[1]);
  keep.release();
  EXPECT_EQ(totals, (std::vector<Index>{2, 5}));
}

TEST_F(Clean, AResultCannotLandInDataThatWithViewsHasCopied) {
  std::vector<Index> totals{1, 1};
  const std::vector<int> terms{3, 4};
  const auto lend = [&] {
    const auto reduce = [&](const auto&, const auto&) {
      wherry::parallel_reduce(Space::emulated, "sum", 2, Sum{terms}, totals[1]);
    };
    wherry::with_views(Space::emulated, "lend", reduce, wherry::inout(totals));
  };
  EXPECT_TRUE(throws<wherry::Error>(lend, {"\"sum\"", "a result", "with_views"}));
  const Resident keep(totals);
  EXPECT_TRUE(throws<wherry::Error>(lend, {"\"sum\"", "a result", "with_views"}));
}

TEST_P(Residents, PrefetchAndIgnoreWhatNeedsNoTracking) {
  const std::vector<int> constant{1, 2};
  const std::vector<int> empty;
  const wherry::Array<int*> a("a", constant);
  const Resident keep(constant, empty, a);
  keep.prefetch(space());
  EXPECT_EQ(moved(), Moved(16 * copies_host(), 0));
  EXPECT_EQ(sum_of(space(), constant) + sum_of(space(), a), 6);
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_F(Clean, EmulatedNamesADirectWriteUnderAResident) {
  const auto view = counted(HostView<int**>("view", 2, 3));
  const int line = __LINE__ + 1;
  Resident keep(view);
  add(Space::emulated, view, 10);
  view(1, 2) = -1;
  EXPECT_TRUE(
      throws<AccessError>([&] { add(Space::emulated, view, 10); },
                          {"\"add\"", "element (1, 2) of \"view\"", site(line), "host_write"}));
  view(0, 1) = -1;
  EXPECT_TRUE(throws<AccessError>([&] { keep.release(); }, {"element (0, 1)"}));
  keep.release();
  EXPECT_EQ(memory_of(view), counting(6, 10));
}

TEST_P(Residents, AnInnerOneThatOnlyReadsCostsNothing) {
  const std::vector<int> v{1, 2};
  const Resident outer(v);
  const auto guard = wherry::host_read(v);
  for (int i = 0; i < 3; ++i) {
    const Resident inner(v);
    EXPECT_EQ(sum_of(space(), v), 3);
  }
  EXPECT_EQ(moved(), Moved(8 * copies_host(), 0));
}

TEST_P(Residents, AResultCannotLandUnderAGuard) {
  std::vector<Index> totals{1};
  const std::vector<int> terms{3, 4};
  const auto reduce = [&] { wherry::parallel_reduce(space(), "sum", 2, Sum{terms}, totals[0]); };
  const Resident keep(totals);
  const auto guard = wherry::host_read(totals);
  EXPECT_TRUE(throws<AccessError>(reduce, {"\"sum\"", "host_read"}));
  EXPECT_EQ(guard(0), 1);
}

TEST_P(Residents, FollowVectorsThatAreSwapped) {
  std::vector<int> u{1, 2};
  std::vector<int> v{3};
  Resident keep(u, v);
  twice(space(), u);
  u.swap(v);
  twice(space(), u);
  keep.release();
  EXPECT_EQ(u, (std::vector{6}));
  EXPECT_EQ(v, (std::vector{2, 4}));
}

TEST_F(Clean, EmulatedSeesAResetToTheValuesThatTheHostLastHad) {
  const HostView<double*> sums("sums", 2);
  Resident keep(sums);
  const auto launch = [&] {
    wherry::parallel_for(Space::emulated, "twice", 2, Double<double>{sums});
  };
  launch();
  EXPECT_TRUE(std::isnan(sums(0)));
  Kokkos::deep_copy(sums, 0);
  EXPECT_TRUE(throws<AccessError>(launch, {"\"sums\" was written directly"}));
}

TEST_F(Clean, EmulatedNamesAVectorThatWasResizedUnderAResident) {
  std::vector<int> v(1 << 20);
  Resident keep(v);
  twice(Space::emulated, v);
  v.push_back(1);
  EXPECT_TRUE(throws<AccessError>([&] { keep.release(); }, {"(1048576) was resized to (1048577)"}));
}

TEST_F(Clean, EmulatedNamesEveryResizedVectorAndKeepsTheRest) {
  std::vector<int> first(3);
  std::vector<int> second(5);
  std::vector<int> untouched{1, 2};
  {
    Resident keep(first, second, untouched);
    for (std::vector<int>* v : {&first, &second, &untouched}) twice(Space::emulated, *v);
    first.resize(1000);
    second.resize(2000);
    EXPECT_TRUE(throws<AccessError>([&] { keep.release(); },
                                    {"(3) was resized to (1000)", "(5) was resized to (2000)"}));
  }
  EXPECT_EQ(untouched, (std::vector{2, 4}));
}

TEST_F(Clean, EmulatedNamesAResizedVectorOnceThoughItIsKeptTwice) {
  std::vector<int> v(3);
  Resident keep(v, v);
  twice(Space::emulated, v);
  v.resize(1000);
  EXPECT_TRUE(throws<AccessError>(
      [&] { keep.release(); },
      {"found that a std::vector of the shape (3) was resized to (1000) under the Resident"}));
}
