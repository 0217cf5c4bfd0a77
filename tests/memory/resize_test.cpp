#include "support/grids.hpp"

TEST_ON_EACH_SPACE(Resize);

using wherry::Array;

TEST_P(Resize, KeepsWhatTheDeviceHoldsAndMovesNothing) {
  Array<int*> a("a", 2);
  wherry::parallel_for(space(), "fill", 2, Copy<>{Array<int*>("values", counting(2, 1)), a});
  moved();
  a.resize(3);
  EXPECT_EQ(moved(), Moved(0, 0));
  a.host_write()(2) = 9;
  EXPECT_EQ(sum_of(space(), a), 12);
  EXPECT_EQ(memory_of(a.get()), (std::vector{1, 2, 9}));
}

TEST_P(Resize, KeepsEachIndexWhereverItIsCurrent) {
  Cube a("a", 3, 3, 3);
  number(space(), a);
  wherry::subview(a, 1, 1, 1).host_write()() = -1;
  wherry::resize(a, 2, 5, 2);
  EXPECT_EQ(memory_of(a.get()), (std::vector{0,   1,   10,  11, 20,  21,  0, 0, 0, 0,
                                             100, 101, 110, -1, 120, 121, 0, 0, 0, 0}));
  a.resize(0, 5, 2);
  a.resize(1, 1, 2);
  EXPECT_EQ(memory_of(a.get()), (std::vector{0, 0}));
}

TEST_P(Resize, IsFollowedByCopiesAndAccessors) {
  const Array<int**, Kokkos::LayoutLeft> a("a", 1, 1);
  const Array<int**, Kokkos::LayoutStride> alias = a;
  const InOut<int**> accessor = a;
  alias.resize(2, 3);
  EXPECT_EQ(a.extent(1), 3U);
  EXPECT_EQ(accessor.size(), 6U);
  add(space(), accessor, 4);
  EXPECT_EQ(memory_of(a.get()), std::vector<int>(6, 4));
  EXPECT_EQ(a.host_read().stride(1), 2U);
}

struct Triples {
  In<int* [3]> rows;
  KOKKOS_FUNCTION void operator()(Index /*i*/) const {}
};

TEST_P(Resize, IsAnErrorForWhatNoLongerFits) {
  const Array<int**> a("a", counted(HostView<int**>("values", 3, 3)));
  const Triples triples{a};
  const auto first = wherry::subview(a, Kokkos::ALL, 0);
  const auto last = wherry::subview(a, Kokkos::ALL, 2);
  a.resize(3, 2);
  EXPECT_EQ(sum_of(space(), first), 9);
  EXPECT_TRUE(
      throws<wherry::ShapeError>([&] { sum_of(space(), last); }, {"\"a\"", "resized to (3, 2)"}));
  EXPECT_TRUE(throws<wherry::ShapeError>(
      [&] { wherry::parallel_for(space(), "triples", 3, triples); }, {"(3, 2)", "(*, 3)"}));
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { first.resize(5); }, {"subview"}));
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { a.resize(-1, 2); }, {"negative"}));
  const auto resizes = [&](const auto&, const auto&) { a.resize(9, 9); };
  EXPECT_TRUE(throws([&] { wherry::with_views(space(), "lends", resizes, wherry::in(a)); },
                     {"with_views"}));
  EXPECT_EQ(memory_of(a.get()), (std::vector{0, 1, 3, 4, 6, 7}));
}

TEST_P(Resize, AllocatesAnEmptyArray) {
  Array<int*> a;
  a.resize(2);
  a.host_write()(1) = 3;
  EXPECT_EQ(sum_of(space(), a), 3);
}

TEST(DefaultArrays, AreFollowedByTheirCopiesAndAccessors) {
  Array<int*> a;
  const Array<int*> copy = a;
  const Array<const int*> converted = a;
  const Double<> kernel{a};
  a.resize(10);
  a.host_write()(9) = 4;
  wherry::parallel_for(Space::emulated, "twice", 10, kernel);
  ASSERT_EQ(copy.size(), 10);
  EXPECT_EQ(converted.get()(9), 8);
  EXPECT_EQ(Array<int*>().size(), 0);

  const Array<int* [3]> stated;
  const In<int* [3]> rows = stated;
  stated.resize(2);
  EXPECT_EQ(wherry::get(rows).size(), 6);
  const Array<int> one;
  EXPECT_EQ(one.size(), 0);
  one.resize();
  EXPECT_EQ(one.get()(), 0);

  wherry::SoA<int*, float*> table;
  const auto column = table.column<1>();
  table.resize(5);
  EXPECT_EQ(column.size(), 5);
}

TEST(ResizedArrays, MustStillHaveTheExtentsThatASnapshotsTypeStates) {
  const Array<int**> a("a", 2, 3);
  const Array<int* [3]> stated = a;
  a.resize(2, 2);
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { return stated.get(); }, {"(2, 2)", "(*, 3)"}));
}
