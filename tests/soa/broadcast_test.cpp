#include <random>

#include "support/functions.hpp"

TEST_ON_EACH_SPACE(Broadcasts);

TEST_P(Broadcasts, StretchAColumnAndARow) {
  const auto column = counted(DeviceView<int**>("column", 2, 1));
  const wherry::Array<int**> table =
      wherry::map(space(), "table", Digits{}, column, counting(3, 5));
  EXPECT_EQ(table.extent(0), 2U);
  EXPECT_EQ(memory_of(table.get()), (std::vector{5, 6, 7, 1005, 1006, 1007}));
}

TEST_P(Broadcasts, KeepTheLayoutOfTheInputs) {
  const auto left = counted(DeviceView<int**, Kokkos::LayoutLeft>("left", 2, 3));
  const wherry::Array<int**, Kokkos::LayoutLeft> table =
      wherry::map(space(), "table", Digits{}, left, counting(3));
  EXPECT_EQ(memory_of(table.get()), (std::vector{0, 1000, 2001, 3001, 4002, 5002}));
}

TEST_P(Broadcasts, FillAnOutputFromSmallerInputsAndCountIndices) {
  const HostView<int**> table("table", 2, 3);
  const DeviceView<int> one("one");
  Kokkos::deep_copy(one, 1);
  wherry::map_into(space(), "fill", std::tie(table), Digits{}, one, wherry::indices(3));
  EXPECT_EQ(memory_of(table), (std::vector{1000, 1001, 1002, 1000, 1001, 1002}));
}

TEST_P(Broadcasts, ReadARowOfTheOutputAsItWas) {
  const auto table = counted(DeviceView<int**>("table", 300, 2));
  wherry::map_into(space(), "rebase", std::tie(table), Digits{}, table,
                   Kokkos::subview(table, 0, Kokkos::ALL));
  const std::vector<int> found = memory_of(table);
  for (int i = 0; i < 600; ++i) ASSERT_EQ(found[i], 1000 * i + i % 2);
}

TEST_P(Broadcasts, OfNothingSucceedAndMoveNothing) {
  const auto table =
      wherry::map(space(), "none", Digits{}, HostView<int**>("none", 0, 1), counting(3));
  EXPECT_EQ(std::make_pair(table.extent(0), table.extent(1)), std::make_pair(0UL, 3UL));
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_P(Broadcasts, NameEveryShapeWhereThereIsNone) {
  const HostView<int**> table("table", 4, 3);
  const HostView<int**> row("row", 1, 3);
  using wherry::ShapeError;
  EXPECT_TRUE(throws<ShapeError>(
      [&] { static_cast<void>(wherry::map(space(), "bad", Digits{}, table, counting(4))); },
      {"inputs that broadcast to one shape", "input 1 (\"table\") has (4, 3)",
       "input 2 (a std::vector) has (4)"}));
  EXPECT_TRUE(throws<ShapeError>(
      [&] { wherry::map_into(space(), "bad", std::tie(row), Digits{}, table, wherry::indices(3)); },
      {"to the shape of its outputs", "input 2 (indices) has (3)",
       "output 1 (\"row\") has (1, 3)"}));
  EXPECT_TRUE(throws<ShapeError>(
      [&] { wherry::map_into(space(), "bad", std::tie(row), Digits{}, row, wherry::indices(-1)); },
      {"a count of indices that is not negative", "(-1)"}));
}

namespace {

/// A box of a larger array, whose dimensions lie in memory in any order.
struct Box {
  Box(std::mt19937& random, const std::array<Index, 3>& extents) {
    std::array<int, 3> fastest_first{2, 1, 0};
    if (random() % 3 == 0) std::shuffle(fastest_first.begin(), fastest_first.end(), random);
    const bool has_gaps = random() % 2 == 0;
    Index stride = has_gaps && random() % 4 == 0 ? 2 : 1;
    for (const int d : fastest_first) {
      layout.dimension[d] = extents[d];
      layout.stride[d] = stride;
      stride *= extents[d] + (has_gaps ? static_cast<Index>(random() % 5) : 0);
    }
    first = has_gaps ? static_cast<Index>(random() % 5) : 0;
    memory = counted(DeviceView<int*>("memory", first + stride));
  }

  auto view() const {
    return DeviceView<int***, Kokkos::LayoutStride>(memory.data() + first, layout);
  }

  /// Also the element's value at the start.
  int offset(const std::array<Index, 3>& index) const {
    Index sum = first;
    for (int d = 0; d < 3; ++d) {
      if (layout.dimension[d] > 1) sum += index[d] * static_cast<Index>(layout.stride[d]);
    }
    return static_cast<int>(sum);
  }

  Kokkos::LayoutStride layout;
  Index first;
  DeviceView<int*> memory;
};

}  // namespace

TEST_P(Broadcasts, AreRightForRandomShapesAndStrides) {
  std::mt19937 random(4);
  const Index lengths[] = {1, 2, 3, 4, 8, 13, 64, 132, 257};
  for (int round = 0; round < 150; ++round) {
    const std::array<Index, 3> shape{lengths[random() % 4], lengths[random() % 7],
                                     lengths[random() % 9]};
    const auto thinned = [&] {
      std::array<Index, 3> extents = shape;
      for (Index& extent : extents) extent = random() % 4 == 0 ? 1 : extent;
      return extents;
    };
    const Box high(random, thinned());
    const Box low(random, thinned());
    const Box result(random, shape);
    wherry::map_into(space(), "random", std::make_tuple(result.view()), Digits{}, high.view(),
                     low.view());

    std::vector<int> expected = counting(static_cast<Index>(result.memory.size()));
    for (Index point = 0; point < shape[0] * shape[1] * shape[2]; ++point) {
      const std::array<Index, 3> at{point / shape[2] / shape[1], point / shape[2] % shape[1],
                                    point % shape[2]};
      expected[result.offset(at)] = Digits{}(high.offset(at), low.offset(at));
    }
    ASSERT_EQ(memory_of(result.memory), expected) << "in round " << round;
  }
}
