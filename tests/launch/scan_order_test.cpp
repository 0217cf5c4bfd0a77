// Scans whose joins do not commute, with values of each size that a device treats differently.

#include <wherry/kokkos.hpp>

#include "support/kernels.hpp"

namespace scan_order {

TEST_ON_EACH_SPACE(OrderedScans);

/// x -> a x + b, modulo 2^32, for `width` such maps side by side.
template <int width>
struct Affine {
  std::uint32_t a[width];
  std::uint32_t b[width];
};

KOKKOS_INLINE_FUNCTION void then(std::uint32_t& a, std::uint32_t& b, std::uint32_t next_a,
                                 std::uint32_t next_b) {
  a *= next_a;
  b = b * next_a + next_b;
}

KOKKOS_INLINE_FUNCTION void apply_term(std::uint32_t& a, std::uint32_t& b, Index i, int lane) {
  const auto bits = static_cast<std::uint32_t>(i + lane) * 2654435761U;
  then(a, b, bits >> 7 | 1, bits >> 11);
}

template <int width>
struct Compose {
  using value_type = Affine<width>;
  Index begin;
  Overwrite<std::uint32_t*> before;
  InOut<int*, Kokkos::MemoryTraits<Kokkos::Atomic>> final_calls;

  KOKKOS_FUNCTION void operator()(Index i, value_type& map, bool is_final) const {
    if (is_final) {
      before(i - begin) = map.b[(i - begin) % width];
      final_calls(i - begin) += 1;
    }
    for (int lane = 0; lane < width; ++lane) apply_term(map.a[lane], map.b[lane], i, lane);
  }
  KOKKOS_FUNCTION static void init(value_type& map) {
    for (int lane = 0; lane < width; ++lane) {
      map.a[lane] = 1;
      map.b[lane] = 0;
    }
  }
  KOKKOS_FUNCTION static void join(value_type& to, const value_type& from) {
    for (int lane = 0; lane < width; ++lane)
      then(to.a[lane], to.b[lane], from.a[lane], from.b[lane]);
  }
};

/// `scan(begin, end, functor, total)` starts it.
template <int width, class Scan>
void expect_as_in_a_loop(Index n, const Scan& scan) {
  constexpr Index begin = 7;
  Affine<width> expected{};
  Compose<width>::init(expected);
  std::vector<std::uint32_t> expected_before(n);
  for (Index k = 0; k < n; ++k) {
    expected_before[k] = expected.b[k % width];
    for (int lane = 0; lane < width; ++lane)
      apply_term(expected.a[lane], expected.b[lane], begin + k, lane);
  }
  std::vector<std::uint32_t> before(n);
  std::vector<int> final_calls(n);
  Affine<width> total{};
  scan(begin, begin + n, Compose<width>{begin, before, final_calls}, total);
  EXPECT_TRUE(before == expected_before) << width << " maps over " << n;
  EXPECT_EQ(std::count(final_calls.begin(), final_calls.end(), 1), n);
  EXPECT_EQ(std::memcmp(&total, &expected, sizeof total), 0) << width << " maps over " << n;
}

auto on(Space space) {
  return [space](Index begin, Index end, const auto& functor, auto& total) {
    wherry::parallel_scan(space, "compose", wherry::Range{begin, end}, functor, total);
  };
}

TEST_P(OrderedScans, ComposeMapsThatDoNotCommute) {
  // Around a warp, a tile, a group of tiles, and where a thread starts to take several points.
  for (const Index n : {0, 1, 5, 32, 255, 256, 257, 8192, 8193, 100'001, 131'073, 3'000'017})
    expect_as_in_a_loop<1>(n, on(space()));
}

TEST_P(OrderedScans, TakeValuesOfAnySize) {
  for (const Index n : {0, 5, 100'001}) {
    expect_as_in_a_loop<3>(2 * n, on(space()));
    expect_as_in_a_loop<16>(3 * n, on(space()));
    expect_as_in_a_loop<17>(n, on(space()));
  }
  expect_as_in_a_loop<3000>(1001, on(space()));
}

TEST(OrderedScansByPolicy, AreRightForKokkosPoliciesAndRenamedCalls) {
  expect_as_in_a_loop<1>(100'001, [](Index begin, Index end, const auto& functor, auto& total) {
    using Bounded = Kokkos::RangePolicy<Kokkos::LaunchBounds<128, 1>>;
    wherry::parallel_scan("bounded", Bounded(begin, end), functor, total);
  });
  expect_as_in_a_loop<1>(100'001, [](Index begin, Index end, const auto& functor, auto& total) {
    wherry::kokkos::parallel_scan("renamed", Kokkos::RangePolicy<>(begin, end), functor, total);
  });
}

struct RankInBins {
  using value_type = short[];
  unsigned value_count;
  Overwrite<int*> rank;
  KOKKOS_FUNCTION void operator()(Index i, short* counts, bool is_final) const {
    if (is_final) rank(i) = counts[i % value_count];
    ++counts[i % value_count];
  }
};

TEST_P(OrderedScans, TakeAnArrayAsTheirValue) {
  std::vector<int> rank(70'001);
  wherry::parallel_scan(space(), "rank", rank.size(), RankInBins{7, rank});
  for (int i = 0; i < 70'001; ++i) ASSERT_EQ(rank[i], i / 7);
}

struct RoundedSum {
  Overwrite<float*> running;
  KOKKOS_FUNCTION static float term(Index i) { return 1 / static_cast<float>(1 + i % 1009); }
  KOKKOS_FUNCTION void operator()(Index i, float& sum, bool is_final) const {
    sum += term(i);
    if (is_final) running(i) = sum;
  }
};

struct RoundedSumOfBox {
  KOKKOS_FUNCTION void operator()(Index i, Index j, float& sum) const {
    sum += RoundedSum::term(i * 1000 + j);
  }
};

TEST_P(OrderedScans, GiveTheSameBitsInEachRunAndSoDoReductions) {
  std::vector<float> first(3'000'000);
  std::vector<float> again(first.size());
  float sums[2] = {};
  for (int round = 0; round < 5; ++round) {
    wherry::parallel_scan(space(), "sums", first.size(), RoundedSum{round == 0 ? first : again});
    wherry::parallel_reduce(space(), "sum", wherry::MDRange<2>{{0, 0}, {3000, 1000}},
                            RoundedSumOfBox{}, sums[round == 0 ? 0 : 1]);
    EXPECT_TRUE(round == 0 || (first == again && sums[0] == sums[1]));
  }
  EXPECT_NEAR(first.back(), sums[0], 0.05 * sums[0]);
  EXPECT_GT(sums[0], 20'000);
}

}  // namespace scan_order
