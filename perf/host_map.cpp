// Maps on Serial and OpenMP, against `omp simd` loops written by hand.

#include "compare.hpp"
#include "functions.hpp"

namespace perf {
namespace {

using HostExec = Kokkos::DefaultHostExecutionSpace;

template <class T>
auto data(std::int64_t n) {
  return scrambled<T, HostExec>(n);
}

template <class T>
[[gnu::noinline]] void add_sub_by_hand(bool threaded, std::int64_t n, const T* x, const T* y,
                                       T* sum, T* difference) {
#pragma omp parallel for simd schedule(static) if (parallel : threaded)
  for (std::int64_t i = 0; i < n; ++i) {
    const T a = x[i];
    const T b = y[i];
    sum[i] = static_cast<T>(a + b);
    difference[i] = static_cast<T>(a - b);
  }
}

[[gnu::noinline]] void mixed_by_hand(bool threaded, std::int64_t n, const float* x,
                                     const std::uint8_t* y, bool* first, std::int16_t* second,
                                     float* third, double* fourth) {
#pragma omp parallel for simd schedule(static) if (parallel : threaded)
  for (std::int64_t i = 0; i < n; ++i) {
    const float a = x[i];
    const std::uint8_t b = y[i];
    first[i] = a > static_cast<float>(b);
    second[i] = static_cast<std::int16_t>(3 * b);
    third[i] = a - static_cast<float>(b);
    fourth[i] = 0.5 * a;
  }
}

[[gnu::noinline]] void row_by_hand(bool threaded, std::int64_t rows, std::int64_t length,
                                   const float* x, const float* row, float* sum) {
#pragma omp parallel for schedule(static) if (threaded)
  for (std::int64_t r = 0; r < rows; ++r) {
#pragma omp simd
    for (std::int64_t i = 0; i < length; ++i) sum[r * length + i] = x[r * length + i] + row[i];
  }
}

[[gnu::noinline]] double dot_by_hand(bool threaded, std::int64_t n, const double* x,
                                     const double* y) {
  double sum = 0;
#pragma omp parallel for simd schedule(static) reduction(+ : sum) if (parallel : threaded)
  for (std::int64_t i = 0; i < n; ++i) sum += x[i] * y[i];
  return sum;
}

/// The same memory serves both sides, so that where its pages lie favours neither.
template <class Theirs, class Ours, class... Outputs>
void compete(benchmark::State& state, const Theirs& theirs, const Ours& ours,
             const Outputs&... outputs) {
  compare(
      state, [&] { return seconds_for(theirs); }, [&] { return seconds_for(ours); });
  check(state, write_alike(theirs, ours, outputs...));
}

template <class T, std::int64_t bytes = gib>
void add_sub(benchmark::State& state, wherry::Space space) {
  constexpr std::int64_t n = bytes / sizeof(T);
  const auto x = data<T>(n);
  const auto y = data<T>(n);
  const auto sum = data<T>(n);
  const auto difference = data<T>(n);
  compete(
      state,
      [&] {
        add_sub_by_hand(space == wherry::Space::openmp, n, x.data(), y.data(), sum.data(),
                        difference.data());
      },
      [&] {
        wherry::map_into(space, "addsub", std::tie(sum, difference), AddSub<std::tuple, T>{}, x, y);
      },
      sum, difference);
}

void four_mixed(benchmark::State& state, wherry::Space space) {
  constexpr std::int64_t n = gib / 8;
  const auto x = data<float>(n);
  const auto y = data<std::uint8_t>(n);
  const auto a = data<bool>(n);
  const auto b = data<std::int16_t>(n);
  const auto c = data<float>(n);
  const auto d = data<double>(n);
  compete(
      state,
      [&] {
        mixed_by_hand(space == wherry::Space::openmp, n, x.data(), y.data(), a.data(), b.data(),
                      c.data(), d.data());
      },
      [&] {
        wherry::map_into(space, "mixed", std::tie(a, b, c, d), FourMixed<std::tuple>{}, x, y);
      },
      a, b, c, d);
}

void broadcast_row(benchmark::State& state, wherry::Space space) {
  constexpr std::int64_t length = 1001;
  constexpr std::int64_t rows = gib / 4 / length;
  const auto x = data<float>(rows * length);
  const auto row = data<float>(length);
  const auto sum = data<float>(rows * length);
  const auto table = [](const auto& view) { return wherry::inout(view.data(), rows, length); };
  compete(
      state,
      [&] {
        row_by_hand(space == wherry::Space::openmp, rows, length, x.data(), row.data(), sum.data());
      },
      [&] {
        wherry::map_into(space, "row", std::make_tuple(table(sum)), Add<float>{}, table(x), row);
      },
      sum);
}

}  // namespace

struct Product {
  KOKKOS_FUNCTION double operator()(double x, double y) const { return x * y; }
};

namespace {

void dot(benchmark::State& state, wherry::Space space) {
  constexpr std::int64_t n = gib / 8;
  const auto x = data<double>(n);
  const auto y = data<double>(n);
  double expected = 0;
  double found = 0;
  const auto theirs = [&] {
    expected = dot_by_hand(space == wherry::Space::openmp, n, x.data(), y.data());
  };
  const auto ours = [&] {
    wherry::map_reduce(space, "dot", std::tuple{Kokkos::Sum<double>(found)}, Product{}, x, y);
  };
  compare(
      state, [&] { return seconds_for(theirs); }, [&] { return seconds_for(ours); });
  check(state, std::abs(found - expected) < 1e-8 * expected);
}

const Suite suite([] {
  for (const wherry::Space space : wherry::available_spaces()) {
    if (space != wherry::Space::serial && space != wherry::Space::openmp) continue;
    const auto add_one = [&](const char* name, void (*run)(benchmark::State&, wherry::Space),
                             int rounds) {
      add(std::string("host_map/") + name + '/' + wherry::space_name(space), rounds,
          [run, space](auto& state) { run(state, space); });
    };
    const int rounds = space == wherry::Space::serial ? 9 : 31;
    add_one("addsub_uint8", add_sub<std::uint8_t>, rounds);
    add_one("addsub_float64", add_sub<double>, rounds);
    add_one("four_mixed", four_mixed, rounds);
    add_one("row_1001", broadcast_row, rounds);
    add_one("dot", dot, rounds);
    if (space == wherry::Space::serial) add_one("addsub_in_cache", add_sub<float, 256 << 10>, 2001);
  }
});

}  // namespace
}  // namespace perf
