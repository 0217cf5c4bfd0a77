#include "support/functions.hpp"

TEST_ON_EACH_SPACE(DeepCopies);

TEST_P(DeepCopies, FillAndCopyArraysWithoutMovingThem) {
  const wherry::Array<int*> from("from", 1000);
  const wherry::Array<int*> to("to", 1000);
  wherry::deep_copy(space(), from, 7);
  wherry::deep_copy(space(), wherry::subview(from, std::pair{998, 1000}), 'a');
  wherry::deep_copy(space(), to, from);
  EXPECT_EQ(moved(), Moved(0, 0));
  std::vector<int> expected(1000, 7);
  expected[998] = expected[999] = 'a';
  EXPECT_EQ(memory_of(to.get()), expected);
}

TEST_P(DeepCopies, KeepEachIndexAcrossLayoutsAndMemories) {
  const HostView<int**> rows("rows", 2, 3);
  wherry::deep_copy(space(), rows, counted(DeviceView<int**, Kokkos::LayoutLeft>("columns", 2, 3)));
  EXPECT_EQ(memory_of(rows), (std::vector{0, 2, 4, 1, 3, 5}));
}

TEST_P(DeepCopies, ReadAnOverlappingSourceAsItWas) {
  std::vector<int> v = counting(5);
  wherry::deep_copy(space(), wherry::overwrite(v.data() + 1, 4), wherry::in(v.data(), 4));
  EXPECT_EQ(v, (std::vector{0, 0, 1, 2, 3}));
}

TEST_P(DeepCopies, RefuseAnotherShapeEvenIfItWouldBroadcast) {
  const wherry::Array<int*> to("to", 3);
  const int line = __LINE__ + 1;
  const auto copy = [&] { wherry::deep_copy(space(), to, std::vector{9}); };
  EXPECT_TRUE(throws<wherry::ShapeError>(copy, {"deep_copy", site(line), "\"to\"", "(3)", "(1)"}));
  EXPECT_EQ(memory_of(to.get()), (std::vector{0, 0, 0}));
}

TEST_P(DeepCopies, AreNoMismatchAndLeaveHostDataOnTheHost) {
  wherry::set_default_space(space());
  wherry::set_mismatch(wherry::Mismatch::error);
  const wherry::Array<int*> array("array", counting(4));
  std::vector<int> v(4);
  moved();
  wherry::deep_copy(v, array);
  EXPECT_EQ(v, counting(4));
  wherry::deep_copy(v, 9);
  EXPECT_EQ(moved(), Moved(0, 0));
  wherry::deep_copy(array, v);
  EXPECT_EQ(moved(), Moved(16 * copies_host(), 0));
  EXPECT_EQ(memory_of(array.get()), v);
}

TEST_P(DeepCopies, TakeAllColumnsOfAnSoAAtOnce) {
  const wherry::SoA<int, int> table("table", 2);
  const auto [first, second] = table;
  wherry::deep_copy(space(), table, 5);
  wherry::deep_copy(space(), second, 6);
  wherry::deep_copy(space(), table, wherry::SoA<int, int>(second, first));
  EXPECT_EQ(memory_of(first.get()), (std::vector{6, 6}));
  EXPECT_EQ(memory_of(second.get()), (std::vector{5, 5}));
}

TEST_P(DeepCopies, FillAnSoAWithARecordOrNotAtAll) {
  const wherry::SoA<int, int> table("table", 2);
  const auto [first, second] = table;
  wherry::deep_copy(space(), table, std::pair{1, 'a'});
  auto guard = second.host_read();
  EXPECT_THROW(wherry::deep_copy(space(), table, 7), wherry::AccessError);
  guard.release();
  EXPECT_EQ(memory_of(first.get()), (std::vector{1, 1}));
  EXPECT_EQ(memory_of(second.get()), (std::vector<int>{'a', 'a'}));
}

TEST_P(DeepCopies, LeaveDataUnderAResidentWhereItsKernelsRun) {
  wherry::set_default_space(space());
  std::vector<int> from(4);
  std::vector<int> to(4);
  {
    const wherry::Resident both(from, to);
    wherry::deep_copy(space(), from, 3);
    wherry::deep_copy(to, from);
    EXPECT_EQ(moved(), Moved(0, 0));
  }
  EXPECT_EQ(to, (std::vector{3, 3, 3, 3}));
}
