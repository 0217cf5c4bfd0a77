// Maps whose host data crosses in pieces.

#include "support/functions.hpp"
#include "support/kernels.hpp"
#include "support/threads.hpp"

TEST_ON_EACH_DEVICE(Streamed);

namespace {

constexpr Index n = 50'001;
constexpr Index bytes = 4 * n;
constexpr Index little_room = bytes / 3;

void swap_on(Space space, const InOut<int*>& x, const InOut<int*>& y) {
  wherry::map_into(space, "swap", std::tie(x, y), Swap{}, x, y);
}

}  // namespace

TEST_P(Streamed, DataOfAnySizeCountsAsOneCopyEachWay) {
  for (const Index limit : {Index{0}, little_room, Index{100}}) {
    const Index length = limit == 0 ? 5'000'003 : limit == 100 ? 500 : n;
    std::vector<int> x = counting(length, 1);
    std::vector<int> y = counting(length, -7);
    wherry::set_device_memory_limit(limit);
    swap_on(space(), x, y);
    EXPECT_TRUE(x == counting(length, -7) && y == counting(length, 1)) << limit;
    EXPECT_EQ(wherry::transfers().to_device_copies, 2U);
    EXPECT_EQ(wherry::transfers().to_host_copies, 2U);
    EXPECT_EQ(moved(), Moved(8 * length, 8 * length));
  }
}

TEST_P(Streamed, ArraysAndResultsThatDoNotFitStayOnTheHost) {
  const wherry::Array<int*> x("x", counting(n));
  twice(space(), x);
  wherry::set_device_memory_limit(little_room);
  std::vector<int> kept = counting(n, 5);
  wherry::Resident keep(kept);
  const auto [first, second] = wherry::map(space(), "swap", Swap{}, x, kept);
  swap_on(space(), second, kept);
  EXPECT_TRUE(
      holds(report_text(), {"the map's data does not fit on", "so it streams from the host"}));

  moved();
  keep.release();
  EXPECT_EQ(kept.back(), 2 * (n - 1));
  EXPECT_EQ(memory_of(first.get()), counting(n, 5));
  EXPECT_EQ(memory_of(second.get()), counting(n, 5));
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_P(Streamed, ArraysThatStayedOnTheHostAreFetchedForTheNextLaunch) {
  const wherry::Array<int*> x("x", counting(n));
  const wherry::Array<int*> y("y", counting(n, 1));
  twice(space(), x);  // which leaves a replica there
  wherry::set_device_memory_limit(bytes * 3 / 2);
  for (int round = 0; round < 3; ++round) swap_on(space(), x, y);
  EXPECT_EQ(sum_of(space(), x), n * (n + 1) / 2);
  EXPECT_EQ(sum_of(space(), y), n * (n - 1));
}

TEST_P(Streamed, DataMeetsArraysThatAreOnTheDevice) {
  const wherry::Array<int*> whole("whole", counting(n + 1));
  const auto part = wherry::subview(whole, std::make_pair(Index{1}, n + 1));
  std::vector<int> y = counting(n, 100);
  wherry::set_device_memory_limit(bytes + 2 * little_room);
  swap_on(space(), part, y);
  EXPECT_EQ(moved(), Moved(2 * bytes, bytes));
  EXPECT_EQ(y, counting(n, 1));
  EXPECT_EQ(memory_of(part.get()), counting(n, 100));
}

TEST_P(Streamed, StridedAndTransposedDataKeepsItsGaps) {
  const auto high = counted(HostView<int**, Kokkos::LayoutLeft>("high", 300, 201));
  const HostView<int**> table("table", 300, 203);
  const auto inner = Kokkos::subview(table, Kokkos::ALL, std::make_pair(1, 202));
  wherry::set_device_memory_limit(little_room);
  wherry::map_into(space(), "digits", std::tie(inner), Digits{}, high, counting(201));
  EXPECT_EQ(moved(), Moved(4 * 301 * 201, 4 * 300 * 201));
  for (int i = 0; i < 300; ++i) {
    for (int j = 0; j < 203; ++j) {
      ASSERT_EQ(table(i, j), j % 202 == 0 ? 0 : Digits{}(high(i, j - 1), j - 1)) << i << ", " << j;
    }
  }
}

TEST_P(Streamed, OutputsLeaveAShiftedInputAsItWas) {
  const Index length = 2'000'000;
  std::vector<int> v = counting(length + 1);
  const auto shift = [&] {
    wherry::map_into(space(), "shift", std::make_tuple(wherry::overwrite(v.data() + 1, length)),
                     Same{}, wherry::in(v.data(), length));
  };
  wherry::set_device_memory_limit(little_room);
  EXPECT_TRUE(throws<wherry::OutOfMemory>(
      shift, {"\"shift\"", "an output overlaps at other indices", "nothing was lost"}));
  EXPECT_TRUE(v == counting(length + 1));

  wherry::set_device_memory_limit(5 * length);
  shift();
  v[0] = -1;
  EXPECT_TRUE(v == counting(length + 1, -1));
}

TEST_P(Streamed, DataIsInPlaceWhateverItsLeadingExtentsOfOne) {
  std::vector<int> v = counting(n);
  wherry::set_device_memory_limit(little_room);
  wherry::map_into(space(), "digits", std::make_tuple(HostView<int**>(v.data(), 1, n)), Digits{}, v,
                   counting(1, 5));
  EXPECT_EQ(v.back(), Digits{}(n - 1, 5));
  EXPECT_EQ(moved(), Moved(bytes + 4, bytes));
}

TEST_P(Streamed, DataIsRefusedWhileCopiesAreOff) {
  std::vector<int> x(2'000'000, 1);
  std::vector<int> y(x.size(), 2);
  wherry::set_mismatch(wherry::Mismatch::error);
  EXPECT_TRUE(throws<wherry::MismatchError>([&] { swap_on(space(), x, y); }, {"wherry::map_into"}));
  EXPECT_EQ(x.back(), 1);
}

TEST_P(Streamed, MapsOfSeveralThreadsTakeTurns) {
  wherry::set_device_memory_limit(little_room);
  on_threads(3, [](int t) {
    std::vector<int> x = counting(n, t);
    const wherry::Array<int*> y("y", counting(n, -t));
    for (int round = 0; round < 3; ++round) swap_on(space(), x, y);
    EXPECT_TRUE(x == counting(n, -t) && memory_of(y.get()) == counting(n, t));
  });
}

struct LookUp {
  In<int*> table;
  KOKKOS_FUNCTION int operator()(int key) const { return table(key); }
};

TEST_P(Streamed, FunctionsKeepTheirAccessorsWhole) {
  const std::vector<int> table{10, 20};
  std::vector<int> keys(n, 1);
  wherry::set_device_memory_limit(little_room);
  const auto look_up = [&] {
    wherry::map_into(space(), "look up", std::tie(keys), LookUp{table}, keys);
  };
  look_up();
  EXPECT_EQ(keys, std::vector<int>(n, 20));
  EXPECT_EQ(moved(), Moved(bytes + 8, bytes));
  if (space() != Space::emulated) return;

  EXPECT_TRUE(throws<wherry::AccessError>(look_up, {"\"look up\"", "used the index (20)"}));
  keys.assign(n, 0);
  look_up();
  EXPECT_EQ(keys, std::vector<int>(n, 10));
}
