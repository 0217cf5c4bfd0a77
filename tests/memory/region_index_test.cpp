#include "tracking/sources/region_index.hpp"

#include <gtest/gtest.h>

#include <list>
#include <random>

#include "transfer/geometry.hpp"

namespace {
using wherry::detail::Region;
using wherry::detail::RegionIndex;

Region doubles_at(std::int64_t first, std::int64_t rows, std::int64_t stride, std::int64_t run) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): nothing is read
  return {reinterpret_cast<std::byte*>((1 << 24) + 8 * first), {}, 2, 8, {rows, run}, {stride, 1}};
}
}  // namespace

TEST(RegionIndex, FindsWhatAScanFinds) {
  std::mt19937 random(1);
  const auto below = [&](unsigned limit) { return static_cast<std::int64_t>(random() % limit); };
  std::list<Region> regions;
  RegionIndex index;
  int found_count = 0;
  for (int step = 0; step < 20'000; ++step) {
    const std::int64_t stride = 12 * (1 + below(4)) * (below(4) == 0 ? -1 : 1);
    const Region region = doubles_at(below(3000), 1 + below(20), stride, 1 + below(5));
    const auto overlaps = [&](const Region& other) { return overlap(other, region); };
    void* const found =
        index.find(region, [&](void* item) { return overlaps(*static_cast<Region*>(item)); });
    ASSERT_EQ(found != nullptr, std::any_of(regions.begin(), regions.end(), overlaps)) << step;
    found_count += found != nullptr ? 1 : 0;
    if (found == nullptr) index.add(region, &regions.emplace_back(region));
    if (regions.size() < 12) continue;
    index.remove(regions.front(), &regions.front());
    regions.pop_front();
  }
  EXPECT_GT(found_count, 2000);
  EXPECT_LT(found_count, 18'000);
}

TEST(RegionIndex, LooksAtFewOfAMatrixsColumns) {
  constexpr std::int64_t columns = 2000;
  RegionIndex index;
  int looks = 0;
  for (int column = 0; column < columns; ++column) {
    const Region region = doubles_at(column, 100, (1 + column % 3) * columns, 1);
    EXPECT_EQ(index.find(region, [&](void* /*item*/) { return ++looks < 0; }), nullptr);
    index.add(region, &looks);
  }
  EXPECT_LE(looks, columns);
}
