// The device's walk over an MDRange, driven from the host.

#include <array>
#include <random>

#include "support/spaces.hpp"

using wherry::detail::Divider;
using wherry::detail::FlatBox;

TEST(FlatBoxes, DivisionIsExactUpToItsLimit) {
  std::mt19937 random(3);
  for (int round = 0; round < 200'000; ++round) {
    const auto divisor = std::max<std::uint32_t>(random() >> (1 + round % 31), 1);
    const auto most = static_cast<std::uint32_t>(Divider::limit - 1);
    const std::uint32_t multiple = most / divisor * divisor;
    for (const std::uint32_t number : {0U, divisor - 1, divisor, multiple - 1, multiple, most}) {
      ASSERT_EQ(Divider(divisor).quotient(number), number / divisor) << number << " / " << divisor;
    }
  }
}

using Point = std::array<Index, 3>;

struct Remember {
  Point* last;
  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k) const { *last = {i, j, k}; }
};

TEST(FlatBoxes, NeighbouringThreadsStepAlongTheContiguousEnd) {
  Point last{};
  const wherry::MDRange<3> range{{-1, 10, 20}, {2, 14, 25}};
  FlatBox(Remember{&last}, range, true)(6);
  EXPECT_EQ(last, (Point{-1, 11, 21}));
  FlatBox(Remember{&last}, range, false)(7);
  EXPECT_EQ(last, (Point{0, 12, 20}));
}

TEST(FlatBoxes, TheLastThreadOfAVastBoxEndsOnItsLastPoint) {
  Point last{};
  const FlatBox box(Remember{&last}, wherry::MDRange<3>{{0, 0, 0}, {3, Index{1} << 33, 256}}, true);
  box(box.threads() - 1);
  EXPECT_EQ(last, (Point{2, (Index{1} << 33) - 1, 255}));
}

struct CountVisit {
  unsigned char* visits;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { ++visits[i * 2051 + j]; }
};

TEST(FlatBoxes, EachPointIsVisitedOnceWhenThreadsTakeSeveral) {
  std::vector<unsigned char> visits(std::size_t{2049} * 2051);
  const FlatBox box(CountVisit{visits.data()}, wherry::MDRange<2>{{0, 0}, {2049, 2051}}, false);
  ASSERT_LT(box.threads(), static_cast<Index>(visits.size()) * 2 / 3);
  for (Index thread = 0; thread < box.threads(); ++thread) box(thread);
  EXPECT_EQ(static_cast<std::size_t>(std::count(visits.begin(), visits.end(), 1)), visits.size());
}
