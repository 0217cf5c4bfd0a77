// Arrays that are large enough to move between layouts by tiles.

#include <random>

#include "support/spaces.hpp"
#include "transfer/copy.hpp"

TEST_ON_EACH_SPACE(Transposes);

namespace transpose_test {

using wherry::detail::Region;

/// An array of bytes whose dimensions lie in a random order, some with gaps and some reversed.
struct Scattered {
  Scattered(std::mt19937& random, const std::vector<Index>& extents, Index element_size)
      : region{nullptr, wherry::detail::Memory::host, int(extents.size()), element_size, {}, {}} {
    std::vector<int> order = counting(region.rank);
    std::shuffle(order.begin(), order.end(), random);
    Index stride = random() % 4 == 0 ? 2 : 1;
    Index start = 0;
    for (const int d : order) {
      region.extents[d] = extents[d];
      region.strides[d] = random() % 4 == 0 ? -stride : stride;
      if (region.strides[d] < 0) start += (extents[d] - 1) * stride;
      stride *= extents[d] + Index(random() % 3);
    }
    bytes.resize(stride * element_size);
    std::generate(bytes.begin(), bytes.end(), [next = random()]() mutable {
      return std::byte((next = next * 1664525 + 1013904223) >> 16);
    });
    region.data = bytes.data() + start * element_size;
  }

  Index offset_of(Index point) const {
    Index offset = 0;
    for (int d = 0; d < region.rank; point /= region.extents[d++])
      offset += point % region.extents[d] * region.strides[d];
    return region.data - bytes.data() + offset * region.element_size;
  }

  Region region;
  std::vector<std::byte> bytes;
};

void copy_on_the_device(Scattered& to, const Scattered& from) {
  const auto uploaded = [](const Scattered& array) {
    const DeviceView<std::byte*> bytes("bytes", array.bytes.size());
    wherry::deep_copy(bytes, array.bytes);
    Region region = array.region;
    region.data = bytes.data() + (region.data - array.bytes.data());
    region.memory = wherry::detail::Memory::device;
    return std::pair(bytes, region);
  };
  const auto target = uploaded(to);
  const auto source = uploaded(from);
  const Kokkos::DefaultExecutionSpace exec;
  wherry::detail::copy(target.second, source.second, wherry::detail::queue_of(Space::cuda, exec));
  to.bytes = memory_of(target.first);
}

TEST_P(Transposes, CopyEachElementAndNothingElseForAnySizeAndStrides) {
  if (space() != Space::cuda && space() != wherry::available_spaces().front())
    GTEST_SKIP() << "the host has one way to copy";
  std::mt19937 random(18);  // NOLINT(cert-msc32-c,cert-msc51-cpp,bugprone-random-generator-seed)
  const std::vector<std::vector<Index>> shapes{
      {301, 257}, {17, 4099}, {3, 25'000}, {40, 43, 47}, {19, 3, 70, 21}};
  for (const Index size : {1, 2, 4, 8, 12, 16, 40, 64}) {
    for (std::size_t turn = 0; turn < 2 * shapes.size(); ++turn) {
      const Scattered from(random, shapes[turn / 2], size);
      Scattered to(random, shapes[turn / 2], size);
      std::vector<std::byte> expected = to.bytes;
      for (Index point = 0; point < to.region.size(); ++point)
        std::copy_n(&from.bytes[from.offset_of(point)], size, &expected[to.offset_of(point)]);
      if (space() == Space::cuda) {
        copy_on_the_device(to, from);
      } else {
        wherry::detail::copy(to.region, from.region, {Space::serial, 0, nullptr});
      }
      ASSERT_TRUE(to.bytes == expected) << size << " bytes, turn " << turn;
    }
  }
}

template <class T>
using Left = HostView<T***, Kokkos::LayoutLeft>;
template <class T>
using Right = HostView<T***, Kokkos::LayoutRight>;

struct Mix {
  KOKKOS_FUNCTION Kokkos::pair<double, short> operator()(int left, double right, int row,
                                                         Index k) const {
    return {left + 2 * right + row, static_cast<short>(left % 100 + k)};
  }
};

/// Borrowed data reaches a device in pieces, and tracked data whole.
void expect_maps_between_layouts(Space space, bool is_tracked) {
  const std::vector<std::array<int, 3>> shapes{{131, 2, 270}, {35, 37, 70}, {3, 1, 20'001}};
  for (const auto& [a, b, c] : shapes) {
    const auto left = counted(Left<int>("left", a, b, c));
    const auto right = counted(Right<double>("right", a, b, c));
    const std::vector<int> row = counting(c, 7);
    const Left<double> wide("wide", a, b, c);
    const Right<short> narrow("narrow", a, b, c);
    const Right<short> spare("spare", a, b, c);
    std::optional<wherry::Resident> keep;
    if (is_tracked) keep.emplace(left, right, row, wide, narrow, spare);
    wherry::map_into(space, "mix", std::tie(wide, narrow), Mix{}, left, right, row,
                     wherry::indices(c));
    // Now the row-major arrays decide the order, and one is updated in place.
    wherry::map_into(space, "in place", std::make_tuple(right, spare), Mix{}, left, right, row,
                     wherry::indices(c));
    keep.reset();
    for (int n = 0; n < a * b * c; ++n) {
      const int i = n / c / b;
      const int j = n / c % b;
      const int k = n % c;
      const auto expected = Mix{}(left(i, j, k), n, 7 + k, k);
      ASSERT_EQ(std::tuple(wide(i, j, k), narrow(i, j, k), right(i, j, k)),
                std::tuple(expected.first, expected.second, expected.first))
          << i << ", " << j << ", " << k;
    }
  }
}

TEST_P(Transposes, AMapReadsAndWritesArraysOfBothLayoutsAtOnce) {
  for (const bool is_tracked : {false, true}) expect_maps_between_layouts(space(), is_tracked);
}

struct Product {
  KOKKOS_FUNCTION Index operator()(int left, int right) const { return Index{left} * right; }
};

TEST_P(Transposes, AReductionPairsTheElementsOfTwoLayouts) {
  const auto left = counted(Left<int>("left", 150, 3, 141));
  const auto right = counted(Right<int>("right", 150, 3, 141));
  Index expected = 0;
  for (int n = 0; n < 150 * 3 * 141; ++n)
    expected += Index{n} * left(n / 423, n / 141 % 3, n % 141);
  Index sum = 0;
  wherry::map_reduce(space(), "dot", std::tuple{Kokkos::Sum<Index>(sum)}, Product{}, left, right);
  EXPECT_EQ(sum, expected);
}

TEST(HostTransposes, WriteAnArrayBeyondTheCacheAtEveryAlignment) {
  constexpr int rows = 2901;
  constexpr int columns = 2903;
  const auto from = counted(HostView<int**, Kokkos::LayoutLeft>("from", rows, columns));
  const HostView<int**> padded("padded", rows, columns + 2);
  wherry::deep_copy(Kokkos::subview(padded, Kokkos::ALL, std::pair(1, columns + 1)), from);
  Index wrong = 0;
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns + 2; ++j)
      wrong += padded(i, j) == (j == 0 || j > columns ? 0 : i + (j - 1) * rows) ? 0 : 1;
  }
  EXPECT_EQ(wrong, 0);
}

}  // namespace transpose_test
