// The device's walks over an MDRange, driven from the host.

#include <array>
#include <random>

#include "support/spaces.hpp"

using wherry::detail::Divider;
using wherry::detail::FlatBox;
using wherry::detail::Lines;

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
  const Point lower{-1, 10, 20};
  const Point upper{2, 14, 25};
  FlatBox<3>(lower.data(), upper.data(), true).visit(6, Remember{&last});
  EXPECT_EQ(last, (Point{-1, 11, 21}));
  FlatBox<3>(lower.data(), upper.data(), false).visit(7, Remember{&last});
  EXPECT_EQ(last, (Point{0, 12, 20}));
}

TEST(FlatBoxes, AVastBoxIsCutIntoPartsThatFollowEachOther) {
  const HostExec exec;
  const wherry::detail::DeviceBox<HostExec, 3> box{exec, {0, 0, 0}, {3, Index{1} << 33, 4}, true};
  Index next = 0;
  box.for_each_part([&](const FlatBox<3>& part) {
    Point first{};
    Point last{};
    part.visit(0, Remember{&first});
    part.visit(part.count() - 1, Remember{&last});
    EXPECT_EQ(first[0] + first[2], 0);
    EXPECT_EQ(last, (Point{2, next + (1 << 26) - 1, 3}));
    next = last[1] + 1;
  });
  EXPECT_EQ(next, Index{1} << 33);
}

/// Counts the visits to each point of a box, and to all outside it in one more.
class Visits {
 public:
  Visits(const Point& from, const Point& extents)
      : lower(from),
        upper{from[0] + extents[0], from[1] + extents[1], from[2] + extents[2]},
        counts_(extents[0] * extents[1] * extents[2] + 1) {}

  struct Note {
    Point lower;
    Point upper;
    unsigned char* counts;
    KOKKOS_FUNCTION void operator()(Index i, Index j, Index k) const {
      const Point at{i, j, k};
      Index number = 0;
      bool is_within = true;
      for (int d = 0; d < 3; ++d) {
        is_within &= lower[d] <= at[d] && at[d] < upper[d];
        number = number * (upper[d] - lower[d]) + at[d] - lower[d];
      }
      ++counts[is_within ? number + 1 : 0];
    }
  };

  /// Whether the walk's threads, in turn, reach each point once.
  template <class Walk>
  bool are_one_each(const Walk& walk) {
    std::fill(counts_.begin(), counts_.end(), 0);
    for (Index thread = 0; thread < walk.count(); ++thread)
      walk.visit(thread, Note{lower, upper, counts_.data()});
    return counts_[0] == 0 &&
           std::all_of(counts_.begin() + 1, counts_.end(), [](int count) { return count == 1; });
  }

  const Point lower;
  const Point upper;

 private:
  std::vector<unsigned char> counts_;
};

TEST(FlatBoxes, EachPointIsVisitedOnceWhenThreadsTakeSeveral) {
  const std::vector<Point> shapes{{509, 131, 63}, {3, 1399, 1001}, {2049, 1, 2051}};
  for (const Point& extents : shapes) {
    Visits visits({-3, 1, 13}, extents);
    for (const bool last_is_fastest : {false, true}) {
      const FlatBox<3> box(visits.lower.data(), visits.upper.data(), last_is_fastest);
      EXPECT_TRUE(visits.are_one_each(box)) << extents[0] << ' ' << last_is_fastest;
      EXPECT_TRUE(extents[1] == 1 || box.count() < extents[0] * extents[1] * extents[2] * 2 / 3);
    }
  }
}

TEST(LinesOfABox, ReachEachPointOnceForAnyShapeAndThreads) {
  std::mt19937 random(5);
  const auto below = [&](int bits) {
    return static_cast<Index>(random() % (1U << random() % bits));
  };
  for (int round = 0; round < 400; ++round) {
    Visits visits({below(4) - 3, below(4), 0}, {1 + below(8), below(7), 1 + below(8)});
    Lines<3, void, Index> lines(visits.lower.data(), visits.upper.data(), round % 2 == 0);
    lines.divide(1 + below(14));
    ASSERT_TRUE(visits.are_one_each(lines)) << round;
  }
}
