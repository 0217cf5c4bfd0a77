// Reductions, scans, transposes and a stencil on a GPU, beside CUB or a flat copy of the same data,
// and beside plain Kokkos.

#include <cub/device/device_scan.cuh>
#include <wherry/kokkos.hpp>

#include "compare.hpp"
#include "cub_reduce.hpp"
#include "functions.hpp"
#include "kernels.hpp"

namespace perf::device_patterns {

namespace kk = wherry::kokkos;
using Index = std::int64_t;
using Kokkos::LayoutLeft;
using Kokkos::LayoutRight;
using wherry::In;

/// `limit` is the peer, and `of_peer` is Wherry's speed as a share of its.
template <class Limit, class Plain, class Renamed, class Ours>
void compete(benchmark::State& state, const Limit& limit, const Plain& plain,
             const Renamed& renamed, const Ours& ours) {
  const auto timed = [](const auto& work) { return [&work] { return seconds_until_done(work); }; };
  const Medians medians = compare(state, timed(limit), timed(ours),
                                  {{"kokkos", timed(plain)}, {"renamed", timed(renamed)}});
  state.counters["of_peer"] = medians.peer / medians.wherry;
}

/// Small whole numbers, so that each sum is exact in any order.
template <class T>
Kokkos::View<T*> small_numbers(Index n) {
  return filled<Kokkos::DefaultExecutionSpace>(Kokkos::View<T*>("numbers", n), 13);
}

template <class T, class Values>
struct SumOf {
  Values x;
  KOKKOS_FUNCTION void operator()(Index i, T& sum) const { sum += x(i); }
};

template <class T>
void sum(benchmark::State& state, Index n) {
  const auto x = small_numbers<T>(n);
  const kk::View<const T*> renamed(x);
  CubReduce cub;
  T sums[4] = {};
  compete(
      state, [&] { sums[0] = cub.sum(x.data(), static_cast<int>(n)); },
      [&] { Kokkos::parallel_reduce("sum", n, SumOf<T, Kokkos::View<const T*>>{x}, sums[1]); },
      [&] { kk::parallel_reduce("sum", n, SumOf<T, kk::View<const T*>>{renamed}, sums[2]); },
      [&] { wherry::parallel_reduce("sum", n, SumOf<T, In<T*>>{x}, sums[3]); });
  check(state, sums[0] > 0 && std::count(sums, sums + 4, sums[0]) == 4);
}

template <class Cube>
struct SumOfBox {
  Cube cube;
  KOKKOS_FUNCTION void operator()(int i, int j, int k, double& sum) const { sum += cube(i, j, k); }
};

template <class Cube>
struct ExtremesOfBox {
  Cube cube;
  KOKKOS_FUNCTION void operator()(int i, int j, int k, double& least, double& most) const {
    const double value = cube(i, j, k);
    if (value < least) least = value;
    if (value > most) most = value;
  }
};

template <class Layout, bool finds_extremes>
void box(benchmark::State& state, Index margin) {
  constexpr Index side = 512;
  const auto flat = small_numbers<double>(side * side * side);
  const Kokkos::View<double***, Layout> cube(flat.data(), side, side, side);
  Kokkos::deep_copy(Kokkos::subview(cube, 0, 9, 9), 50);
  Kokkos::deep_copy(Kokkos::subview(cube, 300, 1, 510), -20);
  const kk::View<const double***, Layout> renamed(cube);
  const Kokkos::MDRangePolicy<Kokkos::Rank<3>> policy(
      {margin, margin, margin}, {side - margin, side - margin, side - margin});
  const wherry::MDRange<3> range{{margin, margin, margin},
                                 {side - margin, side - margin, side - margin}};
  double answers[3] = {};
  const auto reduce = [](const auto& launch, const auto& values, double& answer) {
    using Cube = std::decay_t<decltype(values)>;
    if constexpr (finds_extremes) {
      double least = 0;
      launch(ExtremesOfBox<Cube>{values}, Kokkos::Min<double>(least), Kokkos::Max<double>(answer));
      answer -= least;
    } else {
      launch(SumOfBox<Cube>{values}, answer);
    }
  };
  CubReduce cub;
  compete(
      state, [&] { cub.sum(flat.data(), static_cast<int>(flat.size())); },
      [&] {
        reduce([&](auto&&... rest) { Kokkos::parallel_reduce("box", policy, rest...); }, cube,
               answers[0]);
      },
      [&] {
        reduce([&](auto&&... rest) { kk::parallel_reduce("box", policy, rest...); }, renamed,
               answers[1]);
      },
      [&] {
        reduce([&](auto&&... rest) { wherry::parallel_reduce("box", range, rest...); },
               In<double***>(cube), answers[2]);
      });
  check(state, answers[0] > 0 && answers[1] == answers[0] && answers[2] == answers[0]);
}

template <class T, class Input, class Output>
struct Running {
  Input x;
  Output y;
  KOKKOS_FUNCTION void operator()(Index i, T& sum, bool is_final) const {
    sum += x(i);
    if (is_final) y(i) = sum;
  }
};

template <class T>
void scan(benchmark::State& state, Index n) {
  const auto x = small_numbers<T>(n);
  const Kokkos::View<T*> y("y", n);
  const Kokkos::View<char*> scratch("scratch", 16 << 20);
  const Running<T, kk::View<const T*>, kk::View<T*>> as_renamed{x, y};
  const auto by_cub = [&] {
    std::size_t bytes = scratch.size();
    check(state, cub::DeviceScan::InclusiveSum(scratch.data(), bytes, x.data(), y.data(),
                                               static_cast<int>(n)) == cudaSuccess);
  };
  const auto renamed = [&] { kk::parallel_scan("scan", n, as_renamed); };
  const auto ours = [&] {
    wherry::parallel_scan("scan", n, Running<T, In<T*>, wherry::Overwrite<T*>>{x, y});
  };
  compete(
      state, by_cub,
      [&] {
        Kokkos::parallel_scan("scan", Kokkos::RangePolicy<>(0, n),
                              Running<T, Kokkos::View<const T*>, Kokkos::View<T*>>{x, y});
      },
      renamed, ours);
  check(state, write_alike(by_cub, ours, y) && write_alike(by_cub, renamed, y));
}

template <class T>
void transpose(benchmark::State& state, Index side) {
  const auto source = scrambled<T>(side * side);
  const Kokkos::View<T*> target("target", side * side);
  const Kokkos::View<const T**, LayoutLeft> from(source.data(), side, side);
  const Kokkos::View<T**, LayoutRight> to(target.data(), side, side);
  const auto plain = [&] { Kokkos::deep_copy(to, from); };
  const auto renamed = [&] { kk::deep_copy(kk::View<T**, LayoutRight>(to), from); };
  const auto ours = [&] { wherry::deep_copy(to, from); };
  compete(
      state, [&] { Kokkos::deep_copy(Kokkos::DefaultExecutionSpace{}, target, source); }, plain,
      renamed, ours);
  check(state, write_alike(plain, ours, target) && write_alike(plain, renamed, target));
}

template <class Input, class Output>
struct SevenPoints {
  Output next;
  Input u;
  KOKKOS_FUNCTION void operator()(int i, int j, int k) const {
    next(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) +
                    u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k);
  }
};

/// Kokkos gets the best tiles that were found for it.
void seven_points(benchmark::State& state) {
  constexpr Index side = 512;
  const auto source = small_numbers<double>(side * side * side);
  const Kokkos::View<double*> target("target", source.size());
  const Kokkos::View<const double***> u(source.data(), side, side, side);
  const Kokkos::View<double***> next(target.data(), side, side, side);
  using Policy = Kokkos::MDRangePolicy<Kokkos::Rank<3>>;
  const SevenPoints<kk::View<const double***>, kk::View<double***>> as_renamed{next, u};
  const auto plain = [&] {
    Kokkos::parallel_for(
        "stencil", Policy({1, 1, 1}, {side - 1, side - 1, side - 1}, {64, 2, 2}),
        SevenPoints<Kokkos::View<const double***>, Kokkos::View<double***>>{next, u});
  };
  const auto renamed = [&] {
    kk::parallel_for("stencil", Policy({1, 1, 1}, {side - 1, side - 1, side - 1}), as_renamed);
  };
  const auto ours = [&] {
    using Kernel = SevenPoints<In<double***, LayoutLeft>, wherry::InOut<double***, LayoutLeft>>;
    wherry::parallel_for("stencil", wherry::MDRange<3>{{1, 1, 1}, {side - 1, side - 1, side - 1}},
                         Kernel{next, u});
  };
  compete(
      state, [&] { Kokkos::deep_copy(Kokkos::DefaultExecutionSpace{}, target, source); }, plain,
      renamed, ours);
  check(state, write_alike(plain, ours, target) && write_alike(plain, renamed, target));
}

const Suite suite([] {
  const auto add_sized = [](const std::string& name, auto run, Index size, int rounds = 21) {
    add("device/" + name, rounds, [=](auto& state) { run(state, size); });
  };
  add_sized("sum_float64", sum<double>, 1 << 27);
  add_sized("sum_int32", sum<int>, 1 << 28);
  add_sized("sum_float64_65536", sum<double>, 1 << 16, 201);
  for (const int margin : {0, 1}) {
    const std::string part = margin == 0 ? "" : "_inner";
    add_sized("box_sum_left" + part, box<LayoutLeft, false>, margin);
    add_sized("box_sum_right" + part, box<LayoutRight, false>, margin);
    add_sized("box_extremes_left" + part, box<LayoutLeft, true>, margin);
    add_sized("box_extremes_right" + part, box<LayoutRight, true>, margin);
  }
  add_sized("scan_float64", scan<double>, 1 << 27);
  add_sized("scan_int32", scan<int>, 1 << 28);
  add_sized("scan_float64_1048576", scan<double>, 1 << 20, 201);
  add_sized("transpose_float64_11584", transpose<double>, 11584);
  add_sized("transpose_float64_11585", transpose<double>, 11585);
  add_sized("transpose_float32_16384", transpose<float>, 16384);
  add("device/seven_points", 21, seven_points);
});

}  // namespace perf::device_patterns
