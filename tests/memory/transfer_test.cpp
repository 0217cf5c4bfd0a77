// Transfers large enough for threads and many ring slots, and the pool behind them.

#include <unistd.h>

#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Transfers);

TEST_P(Transfers, OddSizesAroundEveryChunkBoundaryArriveWhole) {
  for (const Index n : {65'535, 65'537, 524'289, 20'000'003}) {
    std::vector<int> v = counting(n);
    wherry::parallel_for(space(), "twice", n, Double<>{v});
    Index wrong = 0;
    for (Index i = 0; i < n; ++i) wrong += v[i] != 2 * i ? 1 : 0;
    EXPECT_EQ(wrong, 0) << n;
  }
}

struct Triple {
  char letters[3];
};
template <class... Layout>
struct Rotate {
  InOut<Triple**, Layout...> grid;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const {
    grid(i, j).letters[2] = static_cast<char>(grid(i, j).letters[0] + i + 2 * j);
  }
};

namespace {

template <class Kernel, class Grid>
void expect_a_large_window_to_change_alone(Space space) {
  constexpr int rows = 1500;
  constexpr int columns = 1303;
  const Grid grid("grid", rows, columns);
  const auto host = Kokkos::create_mirror_view(grid);
  for (std::size_t i = 0; i < host.size(); ++i) host.data()[i] = {{static_cast<char>(i), 1, 2}};
  Kokkos::deep_copy(grid, host);
  const auto window = Kokkos::subview(grid, Kokkos::ALL, std::make_pair(0, columns - 2));
  wherry::parallel_for(space, "rotate", wherry::MDRange<2>{{0, 0}, {rows, columns - 2}},
                       Kernel{window});
  Kokkos::deep_copy(host, grid);
  Index wrong = 0;
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) {
      const auto first = static_cast<char>(i * columns + j);
      const char last = j < columns - 2 ? static_cast<char>(first + i + 2 * j) : char{2};
      wrong += host(i, j).letters[0] != first || host(i, j).letters[2] != last ? 1 : 0;
    }
  }
  EXPECT_EQ(wrong, 0);
}

int allocations = 0;
void count_allocation(Kokkos::Tools::SpaceHandle /*space*/, const char* label, const void* /*data*/,
                      std::uint64_t /*bytes*/) {
  if (std::string(label).rfind("wherry::", 0) == 0) ++allocations;
}

}  // namespace

TEST_P(Transfers, LargeStridedDataWithOddElementsArrivesWhole) {
  expect_a_large_window_to_change_alone<Rotate<>, HostView<Triple**>>(space());
  expect_a_large_window_to_change_alone<Rotate<>, DeviceView<Triple**>>(space());
  expect_a_large_window_to_change_alone<Rotate<Kokkos::LayoutLeft>, HostView<Triple**>>(space());
  expect_a_large_window_to_change_alone<Rotate<Kokkos::LayoutLeft>, DeviceView<Triple**>>(space());
}

TEST_P(Transfers, BuffersAreReusedUntilTheyAreReleased) {
  if (copies_host() == 0) GTEST_SKIP() << "this space works in place";
  std::vector<int> v(1000, 1);
  const auto allocations_of_a_launch = [&] {
    allocations = 0;
    Kokkos::Tools::Experimental::set_allocate_data_callback(count_allocation);
    wherry::parallel_for(space(), "twice", v.size(), Double<>{v});
    Kokkos::Tools::Experimental::set_allocate_data_callback(nullptr);
    return allocations;
  };
  wherry::release_cached_memory();
  EXPECT_EQ(allocations_of_a_launch(), 2);  // the buffer, and one lane of the ring
  EXPECT_EQ(allocations_of_a_launch(), 0);
  wherry::release_cached_memory();
  EXPECT_EQ(allocations_of_a_launch(), 2);
  EXPECT_EQ(v[999], 8);
}

struct CountAndStamp {
  InOut<std::uint8_t*> v;
  KOKKOS_FUNCTION void operator()(Index i, Index& sum) const {
    sum += v(i);
    v(i) = static_cast<std::uint8_t>(i >> 28);
  }
};

TEST_ON_EACH_SPACE(Huge);

TEST_P(Huge, MoreThanFourBillionElementsAreCountedFilledAndSliced) {
  if (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) < Index{15} << 30)
    GTEST_SKIP() << "needs 16 GB of memory";
  constexpr Index n = (Index{1} << 32) + 5;
  std::vector<std::uint8_t> v(n, 1);
  Index sum = 0;
  wherry::parallel_reduce(space(), "count", n, CountAndStamp{v}, sum);
  EXPECT_EQ(sum, n);
  EXPECT_EQ(moved(), Moved(n * copies_host(), n * copies_host()));

  const Kokkos::View<std::uint8_t*, Kokkos::LayoutStride, Kokkos::HostSpace> slice(
      v.data() + 4, Kokkos::LayoutStride(3, Index{1} << 31));
  wherry::parallel_for(space(), "slice", 3, Double<std::uint8_t>{slice});
  wherry::parallel_for(space(), "last", wherry::Range{n - 1, n}, Double<std::uint8_t>{v});
  EXPECT_EQ(v[(Index{1} << 31) + 4], 16);
  EXPECT_EQ(v[n - 2], 16);
  EXPECT_EQ(v[n - 1], 64);
  wherry::release_cached_memory();
}
