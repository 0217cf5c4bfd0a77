#include <complex>

#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Maps);

template <class T, class Difference = T>
struct AddSub {
  KOKKOS_FUNCTION std::tuple<T, Difference> operator()(T x, T y) const {
    return {static_cast<T>(x + y), static_cast<Difference>(x - y)};
  }
};

TEST_P(Maps, FillOneArrayForEachElementAndMoveOnlyWhatIsRead) {
  const std::vector<int> ints{10, 20, 30};
  auto [sum, diff] = wherry::map(space(), "addsub", AddSub<int, float>{}, ints, 2);
  static_assert(std::is_same_v<decltype(sum), wherry::Array<int*>>);
  static_assert(std::is_same_v<decltype(diff), wherry::Array<float*>>);
  EXPECT_EQ(memory_of(diff.get()), (std::vector<float>{8, 18, 28}));
  EXPECT_EQ(moved(), Moved(12 * copies_host(), 12 * copies_host()));
  EXPECT_EQ(memory_of(sum.get()), (std::vector{12, 22, 32}));
  EXPECT_EQ(diff.label(), "addsub[1]");
}

namespace {
template <class T>
void expect_every_length_and_offset(Space space) {
  const auto x = counted(DeviceView<T*>("x", 1100));
  const std::vector<T> xs = memory_of(x);
  for (const int length : {0, 1, 15, 16, 17, 1031}) {
    for (const int offset : {0, 1}) {
      const DeviceView<T*> sums("sums", 1100);
      std::vector<T> differences(length);
      const auto part = std::make_pair(offset, offset + length);
      const auto sum_part = Kokkos::subview(sums, part);
      wherry::map_into(space, "addsub", std::tie(sum_part, differences), AddSub<T>{},
                       Kokkos::subview(x, part), T{3});

      std::vector<T> expected(1100);
      for (int i = offset; i < offset + length; ++i) {
        expected[i] = static_cast<T>(xs[i] + 3);
        ASSERT_EQ(differences[i - offset], static_cast<T>(xs[i] - 3));
      }
      ASSERT_EQ(memory_of(sums), expected) << length << " from " << offset;
    }
  }
}
}  // namespace

TEST_P(Maps, AreRightForOddLengthsAndMisalignedSlices) {
  expect_every_length_and_offset<std::uint8_t>(space());
  expect_every_length_and_offset<int>(space());
  expect_every_length_and_offset<double>(space());
}

TEST_P(Maps, ConvertIntoTheCallersStridedColumns) {
  const DeviceView<double**> table("table", 3, 2);
  const auto first = Kokkos::subview(table, Kokkos::ALL, 0);
  const auto second = Kokkos::subview(table, Kokkos::ALL, 1);
  wherry::map_into(space(), "addsub", std::tie(first, second), AddSub<int>{}, 10, counting(3));
  EXPECT_EQ(memory_of(table), (std::vector<double>{10, 10, 11, 9, 12, 8}));
}

struct Polar {
  KOKKOS_FUNCTION Kokkos::pair<double, bool> operator()(Kokkos::complex<double> z) const {
    return {Kokkos::abs(z), z.imag() < 0};
  }
};
struct Powers {
  KOKKOS_FUNCTION Kokkos::Array<int, 3> operator()(int x) const { return {{x, x * x, x * x * x}}; }
};
struct Swap {
  KOKKOS_FUNCTION std::pair<int, int> operator()(int x, int y) const { return {y, x}; }
};

wherry::Array<double*> look_up(Space space, const std::vector<double>& values,
                               const std::vector<int>& keys) {
  const auto table = wherry::in(values);
  return wherry::map(
      space, "look up", KOKKOS_LAMBDA(int key) { return table(key); }, keys);
}

TEST_P(Maps, TakeEveryKindOfResultAndFunctionsWithAccessors) {
  const std::vector<std::complex<double>> z{{3, -4}};
  const auto [modulus, is_below] = wherry::map(space(), "polar", Polar{}, z).get();
  EXPECT_DOUBLE_EQ(modulus(0), 5);
  EXPECT_TRUE(is_below(0));
  EXPECT_EQ(wherry::map(space(), "powers", Powers{}, counting(4)).column<2>().get()(3), 27);
  EXPECT_EQ(memory_of(look_up(space(), {0.5, 1.5}, {1, 1, 0}).get()), (std::vector{1.5, 1.5, 0.5}));
}

TEST_P(Maps, ChainThroughArraysAndSoAsWithoutMovingThem) {
  const wherry::SoA<int, int> first = wherry::map(space(), "addsub", AddSub<int>{}, counting(3), 1);
  const wherry::SoA<int, int> second("second", 3);
  wherry::reset_transfers();
  wherry::map_into(space(), "swap", second, Swap{}, first.column<0>(), first.column<1>());
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(memory_of(std::get<0>(wherry::get(second))), (std::vector{-1, 0, 1}));
}

struct Same {
  KOKKOS_FUNCTION int operator()(int x) const { return x; }
};

TEST_P(Maps, ReadAllInputsBeforeWritingAndCopyNothingExtraInPlace) {
  std::vector<int> x{1, 2};
  std::vector<int> y{3, 4};
  wherry::map_into(space(), "swap", std::tie(x, y), Swap{}, x, y);
  EXPECT_EQ(x, (std::vector{3, 4}));
  EXPECT_EQ(y, (std::vector{1, 2}));
  EXPECT_EQ(moved(), Moved(16 * copies_host(), 16 * copies_host()));

  const auto v = counted(DeviceView<int*>("v", 5001));
  const auto tail = wherry::overwrite(v.data() + 1, 5000);
  wherry::map_into(space(), "shift", std::tie(tail), Same{}, wherry::in(v.data(), 5000));
  std::vector<int> expected = counting(5001, -1);
  expected[0] = 0;
  EXPECT_EQ(memory_of(v), expected);
}

TEST_P(Maps, RefuseOverlappingOutputsAndUnequalShapesBeforeWriting) {
  std::vector<int> x{1, 2};
  const HostView<int*> longer("longer", 3);
  EXPECT_TRUE(throws([&] { wherry::map_into(space(), "twice", std::tie(x, x), Swap{}, 5, 6); },
                     {"\"twice\"", "two outputs that overlap"}));
  EXPECT_TRUE(throws<wherry::ShapeError>(
      [&] { wherry::map_into(space(), "uneven", std::tie(x, longer), Swap{}, x, 6); },
      {"\"uneven\" (map_test.cpp:", "input 1 (a std::vector) has (2)", "input 2 is a scalar",
       "output 2 (\"longer\") has (3)"}));
  EXPECT_EQ(x, (std::vector{1, 2}));
}

TEST_P(Maps, FollowTheDefaultSpace) {
  wherry::set_default_space(space());
  std::vector<int> x{1, 2};
  wherry::map_into("same", std::tie(x), Same{}, wherry::map("same", Same{}, counting(2, 7)));
  EXPECT_EQ(x, (std::vector{7, 8}));
  EXPECT_EQ(moved(), Moved(8 * copies_host(), 8 * copies_host()));
}
