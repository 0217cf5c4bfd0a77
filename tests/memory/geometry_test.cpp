// The byte-level algorithms, against brute force.

#include "transfer/geometry.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <set>
#include <vector>

namespace wherry::detail {
namespace {

class Geometry : public testing::Test {
 protected:
  int pick(int least, int most) { return std::uniform_int_distribution(least, most)(random_); }

  Region random_region(std::byte* base) {
    Region region{base + pick(0, 60), Memory::host, pick(0, 3), pick(1, 6), {}, {}};
    for (int d = 0; d < region.rank; ++d) {
      region.extents[d] = pick(1, 4);
      region.strides[d] = pick(0, 12);
    }
    return region;
  }

 private:
  std::mt19937 random_{11};
};

/// The address of every byte, in index order.
std::vector<std::byte*> bytes_of(const Region& region) {
  std::vector<std::byte*> bytes;
  for (std::int64_t element = 0; element < region.size(); ++element) {
    std::int64_t offset = 0;
    std::int64_t rest = element;
    for (int d = 0; d < region.rank; rest /= region.extents[d++])
      offset += rest % region.extents[d] * region.strides[d];
    for (int b = 0; b < region.element_size; ++b)
      bytes.push_back(region.data + offset * region.element_size + b);
  }
  return bytes;
}

TEST_F(Geometry, OverlapIsExact) {
  std::vector<std::byte> memory(1024);
  int overlapping = 0;
  for (int round = 0; round < 20'000; ++round) {
    const Region a = random_region(memory.data());
    const Region b = random_region(memory.data());
    const auto in_a = bytes_of(a);
    const auto in_b = bytes_of(b);
    const std::set<std::byte*> distinct(in_a.begin(), in_a.end());
    const bool expected = std::any_of(in_b.begin(), in_b.end(),
                                      [&](std::byte* at) { return distinct.count(at) > 0; });
    ASSERT_EQ(overlap(a, b), expected) << "round " << round;
    ASSERT_TRUE(distinct.size() == in_a.size() || overlaps_itself(a)) << "round " << round;
    overlapping += expected ? 1 : 0;
  }
  EXPECT_GT(overlapping, 2000);
  EXPECT_LT(overlapping, 18'000);
}

TEST_F(Geometry, FacesOfAHugeCubeAreToldApart) {
  std::byte origin[16];
  constexpr std::int64_t n = 4096;
  const Region first{origin, Memory::host, 2, 8, {n, n}, {n * n, n}};
  Region second = first;
  second.data += 8;
  EXPECT_FALSE(overlap(first, second));
  EXPECT_TRUE(overlap(second, Region{origin, Memory::host, 2, 8, {n, n}, {n, 1}}));
}

TEST_F(Geometry, ACopyCutAtAnyByteGoesThroughPackedBuffersWhole) {
  std::vector<std::byte> memory(1024);
  for (std::size_t i = 0; i < memory.size(); ++i) memory[i] = static_cast<std::byte>(i * 7 % 251);
  for (int round = 0; round < 3000; ++round) {
    const Region from = random_region(memory.data());
    std::vector<std::byte> target(from.bytes());
    Region to = packed(from, round % 2 == 0 ? Order::left : Order::right);
    to.data = target.data();

    const StridedCopy plan = plan_copy(to, from, from);
    const int step = pick(1, 40);
    std::vector<std::byte> slot(step);
    for (std::int64_t begin = 0; begin < plan.bytes(); begin += step) {
      const std::int64_t end = std::min(begin + step, plan.bytes());
      StridedCopy pack = plan;
      StridedCopy unpack = plan;
      unpack.from = pack.to = slot.data();
      copy_part_on_host(pack, begin, end, PackedEnd::to);
      copy_part_on_host(unpack, begin, end, PackedEnd::from);
    }
    const auto found = bytes_of(to);
    const auto expected = bytes_of(from);
    ASSERT_TRUE(std::equal(found.begin(), found.end(), expected.begin(),
                           [](auto* a, auto* b) { return *a == *b; }))
        << "round " << round;
  }
}

}  // namespace
}  // namespace wherry::detail
