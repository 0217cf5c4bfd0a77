#include <complex>

#include "support/functions.hpp"
#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Maps);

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

struct Mixed {
  bool is_odd;
  std::int8_t negated;
  std::complex<float> z;
};
struct Describe {
  KOKKOS_FUNCTION Mixed operator()(Index i) const {
    return {i % 2 == 1, static_cast<std::int8_t>(-i), {static_cast<float>(i), 0.5F}};
  }
};

TEST_P(Maps, SplitAPlainStructOverIndices) {
  auto [is_odd, negated, z] = wherry::map(space(), "describe", Describe{}, wherry::indices(3));
  static_assert(std::is_same_v<decltype(z), wherry::Array<Kokkos::complex<float>*>>);
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(memory_of(is_odd.get()), (std::vector{false, true, false}));
  EXPECT_EQ(memory_of(negated.get()), (std::vector<std::int8_t>{0, -1, -2}));
  EXPECT_EQ(z.get()(2), Kokkos::complex<float>(2, 0.5));
}

TEST_P(Maps, DropAnIgnoredColumnWithNoTraffic) {
  std::vector<std::complex<double>> z(3);
  wherry::map_into(space(), "describe", std::tie(std::ignore, std::ignore, z), Describe{},
                   wherry::indices(3));
  EXPECT_EQ(z[1], std::complex<double>(1, 0.5));
  EXPECT_EQ(moved(), Moved(0, 48 * copies_host()));
}

struct HoldsArray {
  int values[2];
};
struct HoldsShortArray {
  double values[1];
  int more;
};
struct Derived : Mixed {
  int more;
};
struct Nested {
  HoldsArray inner;
  unsigned flag : 1;
};
using wherry::detail::member_count;
static_assert(member_count<Mixed>() == 3 && member_count<Nested>() == 2);
static_assert(member_count<HoldsArray>() == 0 && member_count<HoldsShortArray>() == 0);
static_assert(member_count<Derived>() == 0);

TEST_P(Maps, ChainThroughArraysAndSoAsWithoutMovingThem) {
  const wherry::SoA<int, int> first = wherry::map(space(), "addsub", AddSub<int>{}, counting(3), 1);
  const wherry::SoA<int, int> second("second", 3);
  wherry::reset_transfers();
  wherry::map_into(space(), "swap", second, Swap{}, first.column<0>(), first.column<1>());
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(memory_of(std::get<0>(wherry::get(second))), (std::vector{-1, 0, 1}));
}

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

struct ThreadOf {
  KOKKOS_FUNCTION int operator()(Index /*i*/) const {
    int thread = 0;
#ifdef _OPENMP
    WHERRY_ON_HOST((thread = omp_get_thread_num();))
#endif
    return thread;
  }
};

TEST(HostMaps, GiveEachThreadOneEqualStretchInOrder) {
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): only in old Kokkos
  const Index threads = HostExec{}.concurrency();
  const Index each = 4096;
  const auto found = memory_of(
      wherry::map(HostExec{}, "threads", ThreadOf{}, wherry::indices(threads * each)).get());
  for (Index i = 0; i < threads * each; ++i) ASSERT_EQ(found[i], i / each) << i;
}

WHERRY_EXPORT_SOA(describe, Describe, (int, double, Kokkos::complex<double>), (short))

struct CallExported {
  Overwrite<int*> is_odd;
  Overwrite<double*> negated;
  KOKKOS_FUNCTION void operator()(Index i) const {
    Kokkos::complex<double> z;
    describe(&is_odd(i), &negated(i), &z, static_cast<short>(i));
    negated(i) += z.imag();
  }
};

TEST_P(Maps, ExportAFunctionForKernelsToo) {
  std::vector<int> is_odd(2);
  std::vector<double> negated(2);
  wherry::parallel_for(space(), "exported", 2, CallExported{is_odd, negated});
  EXPECT_EQ(is_odd, (std::vector{0, 1}));
  EXPECT_EQ(negated, (std::vector{0.5, -0.5}));
}
