// Residents over the columns of one row-major matrix, whose address ranges all overlap. The peer is
// the same with a tenth as many, so n log n gives a ratio of about 13.

#include <deque>

#include "compare.hpp"

namespace perf {

struct DoubleColumn {
  wherry::InOut<double*> column;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { column(i) *= 2; }
};

namespace {

/// Makes a Resident for each column, launches on the middle one, and releases them all.
double seconds_for_columns(benchmark::State& state, wherry::Space space, int columns) {
  constexpr int rows = 16;
  const int middle = columns / 2;
  const Kokkos::View<double**, Kokkos::LayoutRight, Kokkos::HostSpace> matrix("matrix", rows,
                                                                              columns);
  const auto column = [&](int j) { return Kokkos::subview(matrix, Kokkos::ALL, j); };
  for (int at = 0; at < rows * columns; ++at) matrix.data()[at] = at;

  const double seconds = seconds_until_done([&] {
    std::deque<wherry::Resident> residents;
    for (int j = 0; j < columns; ++j) residents.emplace_back(column(j));
    wherry::parallel_for(space, "double", rows, DoubleColumn{column(middle)});
    for (wherry::Resident& resident : residents) resident.release();
  });

  bool is_right = true;
  for (int at = 0; at < rows * columns; ++at) {
    is_right &= matrix.data()[at] == (at % columns == middle ? 2 * at : at);
  }
  check(state, is_right);
  return seconds;
}

void resident_columns(benchmark::State& state, wherry::Space space) {
  compare(
      state, [&] { return seconds_for_columns(state, space, 2'000); },
      [&] { return seconds_for_columns(state, space, 20'000); });
}

const Suite suite([] {
  for (const wherry::Space space : {wherry::Space::serial, device_space()}) {
    add(std::string("resident_columns/") + wherry::space_name(space), 7,
        [=](auto& state) { resident_columns(state, space); });
  }
});

}  // namespace
}  // namespace perf
