#include "support/few_patches.hpp"
#include "support/grids.hpp"
#include "tracking/sources/array_source.hpp"
#include "tracking/storage.hpp"

TEST_ON_EACH_SPACE(Subviews);

using Kokkos::ALL;
using wherry::Array;
using wherry::subview;

namespace {
std::size_t patch_count(const Array<int*>& a) {
  wherry::detail::Claim claim;
  static_cast<wherry::detail::ArraySource&>(*wherry::detail::TraitsOf<Array<int*>>::open(a))
      .locate(claim);
  return claim.storage->patch_count();
}
}  // namespace

TEST_P(Subviews, EachColumnIsCurrentWhenItIsRead) {
  const Array<int**> a("a", counted(HostView<int**>("values", 4, 3)));
  add(space(), a, 100);
  moved();
  EXPECT_EQ(memory_of(subview(a, ALL, 0).get()), (std::vector{100, 103, 106, 109}));
  EXPECT_EQ(moved(), Moved(0, 16 * copies_host()));
  EXPECT_EQ(memory_of(subview(a, ALL, 2).get()), (std::vector{102, 105, 108, 111}));
  EXPECT_EQ(moved(), Moved(0, 16 * copies_host()));
  EXPECT_EQ(memory_of(a.get()), counting(12, 100));
  EXPECT_EQ(moved(), Moved(0, 16 * copies_host()));
}

TEST_P(Subviews, AHaloExchangeMovesOnlyTheFaces) {
  const Cube a("a", 8, 8, 8);
  number(space(), a);
  const Index before = sum_of_3d(space(), a);
  const Array<int**, Kokkos::LayoutStride> faces[] = {
      subview(a, 1, ALL, ALL), subview(a, ALL, 1, ALL), subview(a, ALL, ALL, 1)};
  const int corners[] = {177, 717, 771};
  for (int n = 0; n < 3; ++n) {
    {
      const auto face = faces[n].host_write();
      EXPECT_EQ(face(7, 7), corners[n]);
      face(7, 7) += 1000;
    }
    EXPECT_EQ(sum_of_3d(space(), a), before + Index{1000} * (n + 1));
    const wherry::Transfers totals = wherry::transfers();
    EXPECT_EQ(static_cast<Index>(totals.to_device_copies), copies_host());
    // The host has the edges that a face shares with those before it.
    const Index edges[] = {0, 8, 15};
    EXPECT_EQ(moved(), Moved(256 * copies_host(), 4 * (64 - edges[n]) * copies_host()));
  }
}

TEST_P(Subviews, ALargeScatteredFaceIsReadOnceForEachChange) {
  constexpr Index face_bytes = Index{4} * 64 * 64;
  const Cube a("a", 64, 64, 64);
  const auto face = subview(a, ALL, ALL, 5);
  number(space(), a);
  EXPECT_EQ(face.host_read()(63, 2), 6325);
  add(space(), subview(a, ALL, ALL, 6), 1);
  EXPECT_EQ(face.get()(2, 63), 835);
  EXPECT_EQ(moved(), Moved(0, face_bytes * copies_host()));

  add(space(), subview(a, 63, ALL, ALL), 1000);
  EXPECT_EQ(face.host_read()(63, 2), 7325);
  subview(a, 63, 2, 5).host_write()() = -1;
  EXPECT_EQ(face.host_read()(63, 2), -1);
  add(space(), face, 3);
  EXPECT_EQ(face.get()(63, 2), 2);
  EXPECT_EQ(a.get()(63, 2, 5), 2);
}

TEST_P(Subviews, TwoSidesWorkOnOneArrayWithoutMovingEachOthersParts) {
  const Array<int**> a("a", 4, 6);
  const Space host = wherry::available_spaces().front();
  for (int step = 0; step < 5; ++step) {
    add(space(), subview(a, ALL, Span{0, 2}), 1);
    add(host, subview(a, ALL, Kokkos::make_pair(2, 6)), 10);
  }
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(a.get()(3, 1), 5);
  EXPECT_EQ(a.get()(3, 2), 50);
  EXPECT_EQ(moved(), Moved(0, 32 * copies_host()));
}

TEST_P(Subviews, NestAndKeepALayoutWhereKokkosWould) {
  const Array<int***, Kokkos::LayoutLeft> a("a", 3, 4, 5);
  number(space(), a);
  const auto plane = subview(a, ALL, Span{1, 4}, 2);
  const auto point = subview(subview(plane, 2, ALL), 1);
  static_assert(std::is_same_v<decltype(plane), const Array<int**, Kokkos::LayoutLeft>>);
  static_assert(
      std::is_same_v<decltype(subview(a, 0, ALL, ALL)), Array<int**, Kokkos::LayoutStride>>);
  EXPECT_EQ(point.get()(), 222);
  EXPECT_EQ(moved(), Moved(0, 4 * copies_host()));
  EXPECT_EQ(plane.label(), "a");
}

TEST_P(Subviews, ConvertForAnAccessorThatStatesALayout) {
  const Array<int**> a("a", counted(HostView<int**>("values", 3, 2)));
  wherry::set_mismatch(wherry::Mismatch::error);
  wherry::parallel_for(space(), "column", 3, Double<int, Kokkos::LayoutRight>{subview(a, ALL, 1)});
  EXPECT_EQ(memory_of(a.get()), (std::vector{0, 2, 2, 6, 4, 10}));
}

TEST_P(Subviews, EmptyOnesMoveNothingAndBadOnesAreErrors) {
  const Array<int*> a("a", counting(4, 1));
  EXPECT_EQ(sum_of(space(), subview(a, Span{4, 4})), 0);
  EXPECT_EQ(subview(a, Span{2, 2}).get().size(), 0U);
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { subview(a, 4); }, {"index 4", "\"a\"", "(4)"}));
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { subview(a, Span{3, 2}); }, {"from 3 to 2"}));
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { subview(a, -1); }, {"index -1"}));
}

TEST_P(Subviews, AnArrayMayHaveStridesOfItsOwn) {
  const Array<int**, Kokkos::LayoutStride> padded("padded", Kokkos::LayoutStride(2, 1, 3, 5));
  add(space(), subview(padded, ALL, Span{1, 3}), 7);
  EXPECT_EQ(padded.host_read().stride(1), 5U);
  EXPECT_EQ(memory_of(padded.get()), (std::vector{0, 7, 7, 0, 7, 7}));
  EXPECT_TRUE(throws<wherry::ShapeError>(
      [] { Array<int**, Kokkos::LayoutStride>("clash", Kokkos::LayoutStride(2, 1, 3, 1)); },
      {"\"clash\"", "overlap"}));
}

TEST_P(Subviews, BookkeepingStaysBoundedUnderACheckerboard) {
  constexpr int n = 3000;
  const FewPatches few(256);
  const Array<int*> a("a", counting(n));
  twice(space(), a);
  std::size_t most = 0;
  for (int i = 0; i < n; i += 2) {
    subview(a, i).host_write()() += 1;
    twice(space(), subview(a, Span{i + 1, i + 2}));
    most = std::max(most, patch_count(a));
  }
  EXPECT_LE(most, 300U);
  const auto values = a.get();
  for (int i = 0; i < n; ++i) ASSERT_EQ(values(i), i % 2 == 0 ? 2 * i + 1 : 4 * i) << i;
}

TEST_P(Subviews, PrefetchMovesTheirPartAhead) {
  const Array<int*> a("a", counting(8, 1));
  subview(a, Span{0, 2}).prefetch(space());
  EXPECT_EQ(moved(), Moved(8 * copies_host(), 0));
  a.prefetch(space());
  EXPECT_EQ(moved(), Moved(24 * copies_host(), 0));
  twice(space(), a);
  a.prefetch(HostExec{});
  EXPECT_EQ(moved(), Moved(0, 32 * copies_host()));
  EXPECT_EQ(a.get()(7), 16);
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_P(Subviews, ManyScatteredWritesDoNotCostAWholeUpload) {
  const Array<int*> a("a", std::vector<int>(100'000, 1));
  a.prefetch(space());
  moved();
  for (int i = 0; i < 400; ++i) subview(a, 100 * i).host_write()() = 2;
  EXPECT_EQ(sum_of(space(), a), 100'400);
  EXPECT_EQ(moved(), Moved(1600 * copies_host(), 0));
}

TEST_P(Subviews, OfConstDataAreConst) {
  const Array<int*> a("a", counting(3, 1));
  const auto tail = subview(Array<const int*>(a), Span{1, 3});
  static_assert(std::is_same_v<decltype(tail), const Array<const int*>>);
  twice(space(), a);
  EXPECT_EQ(sum_of(space(), tail), 10);
}
