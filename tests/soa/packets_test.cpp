// Wide accesses at every alignment: on each space, and by the device's loop driven from the host.

#include <random>

#include "support/functions.hpp"

namespace detail = wherry::detail;

TEST_ON_EACH_SPACE(Packets);

/// Threads that run one after another, each seeing what the one before passed on.
struct WarpInTurn {
  static constexpr int size = 32;
  static inline std::vector<std::uint32_t> passed;
  static inline std::vector<std::uint32_t> passing;

  static void next_thread() { passed = std::exchange(passing, {}); }
  KOKKOS_FUNCTION static void meet() {}
  KOKKOS_FUNCTION static std::uint32_t from_lane_before(std::uint32_t word) {
    WHERRY_ON_HOST((passing.push_back(word);
                    if (passing.size() <= passed.size()) word = passed[passing.size() - 1];))
    return word;
  }
};

struct Reversed {
  In<int*> values;
  KOKKOS_FUNCTION int operator()(Index i) const { return values(values.size() - 1 - i); }
};

namespace {

constexpr Index rows = 7;

/// `rows` rows, which begin at the end of an allocation's first `offset` elements and end with it.
template <class T, class Exec>
struct Slice {
  Slice(Index offset, Index row_count, Index length, Index gap)
      : first(offset),
        layout(row_count, length + gap, length, 1),
        memory(
            counted(Kokkos::View<T*, Exec>("memory", offset + row_count * (length + gap) - gap))),
        values(memory_of(memory)) {}

  auto view() const {
    return Kokkos::View<T**, Kokkos::LayoutStride, Exec>(memory.data() + first, layout);
  }
  T& at(Index row, Index i) {
    return values[first + row % layout.dimension[0] * layout.stride[0] + i];
  }

  Index first;
  Kokkos::LayoutStride layout;
  Kokkos::View<T*, Exec> memory;
  std::vector<T> values;
};

template <class T, class Difference, class Exec, class Map>
void expect_every_alignment(const Map& map) {
  std::mt19937 random(5);
  const auto offset = [&] { return static_cast<Index>(random() % 2 == 0 ? 0 : random() % 17); };
  for (int round = 0; round < 120; ++round) {
    const Index lengths[] = {3, 16, 31, 160, 517, 1024};
    const Index length = lengths[round % 6];
    const auto gap = [&] { return round % 4 == 3 ? offset() : 0; };
    Slice<T, Exec> x(offset(), rows, length, gap());
    Slice<T, Exec> y(offset(), round % 5 < 2 ? 1 : rows, length, gap());
    Slice<T, Exec> sum(offset(), rows, length, gap());
    Slice<Difference, Exec> difference(offset(), rows, length, gap());
    map(std::make_tuple(sum.view(), difference.view()), x.view(), y.view());

    for (Index row = 0; row < rows; ++row) {
      for (Index i = 0; i < length; ++i) {
        std::tie(sum.at(row, i), difference.at(row, i)) =
            AddSub<T, Difference>{}(x.at(row, i), y.at(row, i));
      }
    }
    ASSERT_EQ(memory_of(sum.memory), sum.values) << "in round " << round;
    ASSERT_EQ(memory_of(difference.memory), difference.values) << "in round " << round;
  }
}

template <class T, class Difference>
void expect_on(Space space) {
  expect_every_alignment<T, Difference, Kokkos::DefaultExecutionSpace>(
      [&](const auto& outputs, const auto& x, const auto& y) {
        wherry::map_into(space, "addsub", outputs, AddSub<T, Difference>{}, x, y);
      });
}

template <class T, class Difference>
void expect_of_the_device_loop() {
  using Inputs = detail::List<detail::Column<const T>, detail::Column<const T>>;
  using Kernels =
      detail::MapKernels<detail::Signature<detail::ValueArgument<0>, detail::ValueArgument<1>>, 2,
                         Inputs, detail::List<detail::Column<T>, detail::Column<Difference>>>;
  const auto in_turn = [](Index threads, const auto& kernel) {
    for (Index thread = 0; thread < threads; ++thread, WarpInTurn::next_thread()) kernel(thread);
  };
  expect_every_alignment<T, Difference, HostExec>([&](const auto& outputs, const auto& x,
                                                      const auto& y) {
    using wherry::Access;
    const detail::Operand operands[] = {
        detail::column_operand<Access::in>(x).operand,
        detail::column_operand<Access::in>(y).operand,
        detail::column_operand<Access::overwrite>(std::get<0>(outputs)).operand,
        detail::column_operand<Access::overwrite>(std::get<1>(outputs)).operand};
    const wherry::Label label("by hand");
    detail::MapCall call(label, operands, 2, 4, 2);
    detail::SlotList slots;
    call.announce(slots);
    call.run(nullptr, [&](const detail::Walk& walk) {
      Kernels::template for_device<WarpInTurn>(AddSub<T, Difference>{}, Inputs{}, walk, in_turn);
    });
  });
}

}  // namespace

TEST_P(Packets, AreRightForOddLengthsMisalignedSlicesAndMixedSizes) {
  expect_on<std::uint8_t, std::uint8_t>(space());
  expect_on<std::int16_t, float>(space());
  expect_on<std::uint8_t, double>(space());
}

TEST(DeviceLoops, AreRightForOddLengthsMisalignedSlicesAndMixedSizes) {
  expect_of_the_device_loop<std::uint8_t, std::uint8_t>();
  expect_of_the_device_loop<std::int16_t, float>();
  expect_of_the_device_loop<std::uint8_t, double>();
}

TEST_P(Packets, AreRightInPlaceAtDifferentAlignments) {
  const Index n = 100'001;
  const auto x = counted(DeviceView<int*>("x", n + 1));
  const auto y = counted(DeviceView<int*>("y", n + 3));
  const auto xs = wherry::inout(x.data() + 1, n);
  const auto ys = wherry::inout(y.data() + 3, n);
  wherry::map_into(space(), "swap", std::tie(xs, ys), Swap{}, xs, ys);
  EXPECT_EQ(memory_of(wherry::get(xs)), counting(n, 3));
  EXPECT_EQ(memory_of(wherry::get(ys)), counting(n, 1));
}

TEST(DeviceLoops, TakeAllButTheEndsOfAMisalignedSliceInPackets) {
  alignas(512) static std::byte memory[8];
  const detail::OperandLayout tracks[] = {{memory + 1, 1, {1}, true, false},
                                          {memory + 3, 1, {1}, true, true}};
  const detail::Walk walk{1, {100'000}, 0, 100'000, tracks, 2};
  ASSERT_TRUE(detail::suits_packets(walk, 16));
  const detail::Body body = detail::body_of(walk, 16, 1, WarpInTurn::size);
  EXPECT_EQ(body.begin, 509);
  EXPECT_EQ(body.end, 509 + 194 * 512);
}

TEST_P(Packets, GiveWayToAFunctionThatGathers) {
  const std::vector<int> values = counting(10'001);
  const auto found = wherry::map(space(), "reverse", Reversed{values}, wherry::indices(10'001));
  EXPECT_EQ(memory_of(found.get()), std::vector<int>(values.rbegin(), values.rend()));
}

TEST(DeviceLoops, GiveEachPointAThreadIfTheFunctionGathers) {
  using Inputs = detail::List<detail::Counter>;
  using Kernels = detail::MapKernels<detail::Signature<detail::ValueArgument<0>>, 1, Inputs,
                                     detail::List<detail::Column<int>>>;
  std::vector<int> values(4096);
  const detail::Operand operands[] = {
      {detail::Operand::Kind::indices, {}, nullptr, 4096},
      detail::column_operand<wherry::Access::overwrite>(values).operand};
  const wherry::Label label("by hand");
  const Reversed reversed{values};
  detail::MapCall call(label, operands, 1, 2, 1);
  detail::SlotList slots;
  const Reversed found = slots.discover(reversed);
  call.announce(slots);
  Index threads = 0;
  call.run(nullptr, [&](const detail::Walk& walk) {
    Kernels::for_device<WarpInTurn>(found, Inputs{}, walk,
                                    [&](Index count, const auto& /*kernel*/) { threads = count; });
  });
  EXPECT_EQ(threads, 4096);
}
