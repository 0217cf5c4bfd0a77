#include <complex>
#include <random>

#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Aliasing);

/// One thread, in order, so that each step sees what the last wrote through another accessor.
template <class Reader, class Writer>
struct Carry {
  Reader from;
  Writer to;
  KOKKOS_FUNCTION void operator()(Index /*only*/) const {
    for (std::size_t i = 0; i < to.extent(0); ++i) {
      for (std::size_t j = 0; j < to.extent(1); ++j) {
        to(i, j) = from(i % from.extent(0), j % from.extent(1)) * 3 % 1009 + 1;
      }
    }
  }
};

using Loose = Carry<In<int**>, InOut<int**>>;

TEST_P(Aliasing, TheSameDataTwiceMovesOnce) {
  std::vector<int> v{1, 2, 3};
  wherry::parallel_for(space(), "copy", 3, Copy<>{v, v});
  EXPECT_EQ(v, (std::vector{1, 2, 3}));
  EXPECT_EQ(moved(), Moved(12 * copies_host(), 12 * copies_host()));
}

TEST_P(Aliasing, ShiftedSlicesSeeEachOthersWritesAndMoveOnce) {
  std::vector<int> v{1, 0, 0, 0, -1};
  wherry::parallel_for(space(), "carry", 1,
                       Loose{wherry::in(v.data(), 1, 3), wherry::inout(&v[1], 1, 3)});
  EXPECT_EQ(v, (std::vector{1, 4, 13, 40, -1}));
  EXPECT_EQ(moved(), Moved(16 * copies_host(), 12 * copies_host()));
}

TEST_P(Aliasing, DifferentConversionsOfWrittenDataAreRefused) {
  const auto grid = counted(HostView<int**>("grid", 3, 3));
  using Clashing = Carry<In<int**, Kokkos::LayoutLeft>, InOut<int**, Kokkos::LayoutRight>>;
  EXPECT_TRUE(throws(
      [&] {
        wherry::parallel_for(space(), "clash", 1, Clashing{grid, grid});
      },
      {"\"clash\"", "In<int**, Kokkos::LayoutLeft>", "overlaps",
       "InOut<int**, Kokkos::LayoutRight>"}));
  EXPECT_EQ(memory_of(grid), counting(9));
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_P(Aliasing, InterleavedButDisjointDataMayBeConverted) {
  const auto grid = counted(HostView<int**>("grid", 2, 4));
  const auto left = Kokkos::subview(grid, Kokkos::ALL, std::make_pair(0, 2));
  const auto right = Kokkos::subview(grid, Kokkos::ALL, std::make_pair(2, 4));
  using Packed = Carry<In<int**, Kokkos::LayoutLeft>, InOut<int**, Kokkos::LayoutRight>>;
  wherry::parallel_for(space(), "halves", 1, Packed{left, right});
  EXPECT_EQ(memory_of(grid), (std::vector{0, 1, 1, 4, 4, 5, 13, 16}));
}

struct TwoLayouts {
  In<int**, Kokkos::LayoutLeft> a;
  In<int**, Kokkos::LayoutRight> b;
  KOKKOS_FUNCTION void operator()(Index i, Index& sum) const { sum += Index{a(i, 1)} * b(i, 1); }
};

TEST_P(Aliasing, ReadersMayConvertDifferently) {
  const auto grid = counted(HostView<int**>("grid", 2, 2));
  Index sum = 0;
  wherry::parallel_reduce(space(), "read", 2, TwoLayouts{grid, grid}, sum);
  EXPECT_EQ(sum, 10);
}

struct RealAndComplex {
  InOut<Kokkos::complex<double>*> numbers;
  InOut<double*> parts;
  KOKKOS_FUNCTION void operator()(Index /*only*/) const {
    parts(1) = 5;
    numbers(1) = Kokkos::complex<double>(numbers(0).real(), parts(0));
  }
};

TEST_P(Aliasing, MisalignedComplexDataStillOverlapsItsParts) {
  std::vector<double> v{9, 0, 0, 0, 0};
  auto* numbers = reinterpret_cast<std::complex<double>*>(&v[1]);
  wherry::parallel_for(space(), "parts", 1, RealAndComplex{wherry::inout(numbers, 2), v});
  EXPECT_EQ(v, (std::vector<double>{9, 5, 0, 5, 9}));
}

namespace {

struct Window {
  int offset;
  Kokkos::LayoutStride layout;

  template <class View>
  auto of(const View& memory) const {
    return Kokkos::View<int**, Kokkos::LayoutStride, typename View::device_type>(
        memory.data() + offset, layout);
  }
};

Window random_window(std::mt19937& random) {
  const auto pick = [&](int least, int most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  const int rows = pick(1, 4);
  const int row_stride = pick(0, 9);
  const int columns = pick(1, 4);
  const int column_stride = pick(0, 5);
  return {pick(0, 15), Kokkos::LayoutStride(rows, row_stride, columns, column_stride)};
}

template <class Writer, class Memory>
void expect_what_a_plain_loop_gives(Space space) {
  std::mt19937 random(7);
  for (int round = 0; round < 300; ++round) {
    const Window from = random_window(random);
    const Window to = random_window(random);
    const auto memory = counted(Memory("memory", 64));
    const auto expected = counted(HostView<int*>("expected", 64));
    using Plain = decltype(to.of(expected));
    Carry<Plain, Plain>{from.of(expected), to.of(expected)}(0);
    wherry::parallel_for(space, "carry", 1,
                         Carry<In<int**>, Writer>{from.of(memory), to.of(memory)});
    ASSERT_EQ(memory_of(memory), memory_of(expected)) << "round " << round;
  }
}

}  // namespace

TEST_P(Aliasing, RandomWindowsOfOneBufferGiveWhatAPlainLoopGives) {
  expect_what_a_plain_loop_gives<InOut<int**>, HostView<int*>>(space());
  expect_what_a_plain_loop_gives<Overwrite<int**>, HostView<int*>>(space());
  expect_what_a_plain_loop_gives<InOut<int**>, DeviceView<int*>>(space());
}
