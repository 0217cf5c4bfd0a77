// Several threads each use their own elements of one borrowed array, but name all of it.

#include <Kokkos_DualView.hpp>
#include <deque>

#include "support/instances.hpp"
#include "support/kernels.hpp"
#include "support/threads.hpp"

TEST_ON_EACH_SPACE(BorrowedByThreads);

template <class... Layout>
struct AddOneTo {
  InOut<int*, Layout...> v;
  KOKKOS_FUNCTION void operator()(Index i) const { ++v(i); }
};

namespace {
constexpr int quarter = 256;
constexpr int additions = 500;

/// Thread `id` launches on `spaces[id % spaces.size()]`.
template <class Kernel>
void add_in_quarters(const std::vector<Space>& spaces, const Kernel& kernel) {
  std::deque<OwnInstance> instances;
  for (std::size_t id = 0; id < 4; ++id) instances.emplace_back(spaces[id % spaces.size()]);
  on_threads(4, [&](Index id) {
    const wherry::Range own{id * quarter, (id + 1) * quarter};
    for (int round = 0; round < additions; ++round)
      instances[id]([&](const auto& where) { wherry::parallel_for(where, "add", own, kernel); });
  });
  wherry::fence();
}

const std::vector<int> all_added(std::size_t{4} * quarter, additions);
}  // namespace

TEST_P(BorrowedByThreads, LosesNoWrites) {
  std::vector<int> v(all_added.size());
  on_threads(4, [&](Index id) {
    const wherry::Range own{id * quarter, (id + 1) * quarter};
    for (int round = 0; round < additions; ++round)
      wherry::parallel_for(space(), "add", own, AddOneTo<>{v});
  });
  EXPECT_EQ(v, all_added);
}

TEST_P(BorrowedByThreads, LosesNoWritesOfOtherInstancesAndSpaces) {
  for (const Space other : wherry::available_spaces()) {
    std::vector<int> v(all_added.size());
    add_in_quarters({space(), other}, AddOneTo<>{v});
    EXPECT_EQ(v, all_added) << space_name(other);
    const DeviceView<int*> on_device("on_device", all_added.size());
    add_in_quarters({space(), other}, AddOneTo<>{on_device});
    EXPECT_EQ(memory_of(on_device), all_added) << space_name(other);
  }
}

TEST_P(BorrowedByThreads, LosesNoWritesToAConversion) {
  const DeviceView<int**> table("table", all_added.size(), 2);
  const auto column = Kokkos::subview(table, Kokkos::ALL, 1);
  add_in_quarters({space()}, AddOneTo<Kokkos::LayoutRight>{column});
  EXPECT_EQ(memory_of(wherry::get(column)), all_added);
}

TEST_P(BorrowedByThreads, LosesNoWritesToADualView) {
  const Kokkos::DualView<int*> dual("dual", all_added.size());
  add_in_quarters({space(), wherry::available_spaces().front()}, AddOneTo<>{dual});
  EXPECT_EQ(memory_of(wherry::get(dual)), all_added);
}

TEST_P(BorrowedByThreads, LosesNoResultThatLiesInIt) {
  const std::vector<int> ones(3, 1);
  std::vector<Index> totals(2000);
  on_threads(2, [&](int id) {
    for (Index round = 1000; round < 2000; ++round) {
      if (id == 0) wherry::parallel_for(space(), "twice", 1000, Double<Index>{totals});
      if (id == 1) wherry::parallel_reduce(HostExec{}, "sum", 3, Sum{ones}, totals[round]);
    }
  });
  EXPECT_EQ(std::count(totals.begin(), totals.end(), 3), 1000);
}
