#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Layouts);

using Kokkos::ALL;
using Kokkos::LayoutLeft;
using Kokkos::LayoutRight;

template <class Grid>
struct Mark {
  Grid grid;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    grid(i, j) = static_cast<int>(grid(i, j) + 1000 * (i + 1) + 100'000 * (j + 1));
  }
};

namespace {

template <class Grid, class View>
void mark(Space space, const View& view) {
  wherry::parallel_for(space, "mark", wherry::MDRange<2>{{0, 0}, {view.extent(0), view.extent(1)}},
                       Mark<Grid>{view});
}

/// Marks a slice of a cube through Wherry, and the same slice of a twin by hand.
template <class Grid, class Cube, class Slice>
void expect_only_the_slice_changes(Space space, const Slice& slice) {
  const auto cube = counted(Cube("cube", 8, 8, 8));
  const auto twin = counted(HostView<int***, typename Cube::array_layout>("twin", 8, 8, 8));
  const auto plane = slice(twin);
  for (std::size_t i = 0; i < plane.extent(0); ++i) {
    for (std::size_t j = 0; j < plane.extent(1); ++j)
      Mark<decltype(plane)>{plane}(Index(i), Index(j));
  }
  wherry::reset_transfers();
  mark<Grid>(space, slice(cube));
  const auto [up, down] = moved();
  EXPECT_EQ(memory_of(cube), memory_of(twin));
  EXPECT_TRUE(up + down == 0 || up + down == Index(2 * sizeof(int) * plane.size()))
      << up << " " << down;
}

template <class Grid, class Cube>
void expect_each_slice_alone_changes(Space space) {
  const auto part = std::make_pair(2, 7);
  expect_only_the_slice_changes<Grid, Cube>(
      space, [](auto& c) { return Kokkos::subview(c, 3, ALL, ALL); });
  expect_only_the_slice_changes<Grid, Cube>(
      space, [](auto& c) { return Kokkos::subview(c, ALL, 3, ALL); });
  expect_only_the_slice_changes<Grid, Cube>(
      space, [&](auto& c) { return Kokkos::subview(c, part, ALL, 3); });
  expect_only_the_slice_changes<Grid, Cube>(
      space, [&](auto& c) { return Kokkos::subview(c, 0, part, part); });
}

template <class Grid>
void expect_slices_in_every_memory(Space space) {
  expect_each_slice_alone_changes<Grid, HostView<int***, LayoutRight>>(space);
  expect_each_slice_alone_changes<Grid, HostView<int***, LayoutLeft>>(space);
  expect_each_slice_alone_changes<Grid, DeviceView<int***, LayoutRight>>(space);
  expect_each_slice_alone_changes<Grid, DeviceView<int***, LayoutLeft>>(space);
}

}  // namespace

TEST_P(Layouts, OnePlaneOfACubeChangesAndMovesAlone) {
  expect_slices_in_every_memory<InOut<int**>>(space());
}

TEST_P(Layouts, AStatedLayoutKeepsEveryIndex) {
  expect_slices_in_every_memory<InOut<int**, LayoutLeft>>(space());
  expect_slices_in_every_memory<InOut<int**, LayoutRight>>(space());
}

TEST_P(Layouts, OnlyALayoutThatDiffersForcesACopy) {
  const HostView<int**> rows("rows", 4, 3);
  mark<InOut<int**, LayoutRight>>(space(), rows);
  EXPECT_EQ(moved(), Moved(48 * copies_host(), 48 * copies_host()));
  mark<InOut<int**, LayoutLeft>>(space(), rows);
  EXPECT_EQ(moved(), copies_host() == 1 ? Moved(48, 48) : Moved(0, 96));
  mark<InOut<int**, LayoutLeft>>(space(), HostView<int**>("one row", 1, 3));
  EXPECT_EQ(moved(), Moved(12 * copies_host(), 12 * copies_host()));
}

TEST_P(Layouts, APointerIsReadInTheStatedLayout) {
  std::vector<int> values(6, 0);
  mark<InOut<int**, LayoutLeft>>(space(), InOut<int**, LayoutLeft>(values.data(), 2, 3));
  EXPECT_EQ(values[1], 102'000);
  EXPECT_EQ(values[2], 201'000);
}

TEST_P(Layouts, AWrongShapeIsAnErrorNamingBothShapes) {
  const HostView<int**> grid("grid", 4, 5);
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { mark<InOut<int* [3]>>(space(), grid); },
                                         {"\"grid\"", "(4, 5)", "(*, 3)"}));
}

TEST_P(Layouts, GetBringsAnySourceToTheHostAsASnapshot) {
  const auto cube = counted(DeviceView<int***, LayoutLeft>("cube", 2, 3, 4));
  const auto whole = wherry::get(cube);
  static_assert(std::is_same_v<decltype(whole)::array_layout, LayoutLeft>);
  EXPECT_EQ(memory_of(whole), counting(24));
  EXPECT_EQ(moved(), Moved(0, has_device ? 96 : 0));
  EXPECT_EQ(memory_of(wherry::get(Kokkos::subview(cube, 1, ALL, std::make_pair(1, 3)))),
            (std::vector{7, 13, 9, 15, 11, 17}));
  EXPECT_EQ(wherry::get(cube.data(), 2, 12)(1, 0), 12);
  EXPECT_EQ(wherry::get(Kokkos::subview(cube, 1, 1, 1))(), 9);

  std::vector<int> v{1, 2};
  const auto snapshot = wherry::get(v);
  v[0] = 7;
  EXPECT_EQ(snapshot(0), 1);
}

struct AddEight {
  InOut<int********> v;
  KOKKOS_FUNCTION void operator()(Index /*i*/) const { v(1, 0, 1, 0, 1, 0, 1, 1) += 1000; }
};

TEST_P(Layouts, EightDimensionsWork) {
  const auto v = counted(HostView<int********>("v", 2, 2, 2, 2, 2, 2, 2, 2));
  wherry::parallel_for(space(), "add", 1, AddEight{v});
  std::vector<int> expected = counting(256);
  expected[0b10101011] += 1000;
  EXPECT_EQ(memory_of(v), expected);
}
