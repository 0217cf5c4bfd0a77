// Built with AVX where the machine has it, whose instructions crash on a misaligned value.

#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Overaligned);

struct alignas(32) Lanes {
  double lane[4];
  KOKKOS_FUNCTION void operator+=(const Lanes& other) {
    for (int i = 0; i < 4; ++i) lane[i] += other.lane[i];
  }
};

/// The last lane counts the accumulators that were misaligned.
struct AddLanes {
  KOKKOS_FUNCTION void operator()(Index /*i*/, Lanes& sum) const {
    const volatile auto address = reinterpret_cast<std::uintptr_t>(&sum);
    sum += Lanes{{1, 2, 3, address % alignof(Lanes) == 0 ? 0.0 : 1.0}};
  }
  KOKKOS_FUNCTION void operator()(Index i, Lanes& sum, bool /*is_final*/) const { (*this)(i, sum); }
  KOKKOS_FUNCTION void operator()(Index i, int& count, Lanes& sum) const {
    (*this)(i, sum), ++count;
  }
};

TEST_P(Overaligned, ValuesAreReducedAndScanned) {
  const auto take = [](Lanes& sum) {
    const Lanes taken = std::exchange(sum, {});
    return std::vector<double>(taken.lane, taken.lane + 4);
  };
  const std::vector<double> expected{5000, 10'000, 15'000, 0};
  Lanes sum{};
  wherry::parallel_reduce(space(), "sum", 5000, AddLanes{}, sum);
  EXPECT_EQ(take(sum), expected);
  wherry::parallel_scan(space(), "scan", 5000, AddLanes{}, sum);
  EXPECT_EQ(take(sum), expected);
  int count = 0;
  wherry::parallel_reduce(space(), "both", 5000, AddLanes{}, count, sum);
  EXPECT_EQ(take(sum), expected);
  EXPECT_EQ(count, 5000);
}
