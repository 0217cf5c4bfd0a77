// Copies between layouts and reductions over boxes, on Serial and OpenMP.

#include <cstring>
#include <wherry/kokkos.hpp>

#include "compare.hpp"
#include "functions.hpp"

namespace perf::host_layouts {

namespace kk = wherry::kokkos;
using Index = std::int64_t;
using HostExec = Kokkos::DefaultHostExecutionSpace;
template <class Data, class Layout>
using HostView = Kokkos::View<Data, Layout, HostExec>;

/// The fastest of the block shapes that were tried, from 8 x 8 to 512 x 16.
template <class T>
[[gnu::noinline]] void transpose_in_blocks(Index rows, Index columns, T* to, const T* from) {
#pragma omp parallel for schedule(static) collapse(2)
  for (Index top = 0; top < rows; top += 512) {
    for (Index left = 0; left < columns; left += 16) {
      for (Index i = top; i < std::min(top + 512, rows); ++i) {
        for (Index j = left; j < std::min(left + 16, columns); ++j)
          to[i * columns + j] = from[j * rows + i];
      }
    }
  }
}

[[gnu::noinline]] inline void copy_in_shares(Index bytes, void* to, const void* from) {
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): only in old Kokkos
  const Index shares = HostExec{}.concurrency();
#pragma omp parallel for schedule(static)
  for (Index share = 0; share < shares; ++share) {
    const Index begin = bytes * share / shares;
    std::memcpy(static_cast<char*>(to) + begin, static_cast<const char*>(from) + begin,
                bytes * (share + 1) / shares - begin);
  }
}

template <class T, bool is_renamed>
void transpose(benchmark::State& state, Index rows, Index columns) {
  const auto source = scrambled<T, HostExec>(rows * columns);
  const auto target = scrambled<T, HostExec>(rows * columns);
  const HostView<const T**, Kokkos::LayoutLeft> from(source.data(), rows, columns);
  const HostView<T**, Kokkos::LayoutRight> to(target.data(), rows, columns);
  const auto by_kokkos = [&] { Kokkos::deep_copy(to, from); };
  const auto in_blocks = [&] { transpose_in_blocks(rows, columns, to.data(), from.data()); };
  const auto flat = [&] { copy_in_shares(rows * columns * sizeof(T), to.data(), from.data()); };
  const auto ours = [&] {
    if constexpr (is_renamed) {
      kk::deep_copy(kk::View<T**, kk::LayoutRight, HostExec>(to), from);
    } else {
      wherry::deep_copy(HostExec{}, to, from);
    }
  };
  compare(
      state, [&] { return seconds_for(by_kokkos); }, [&] { return seconds_for(ours); },
      {{"blocks", [&] { return seconds_for(in_blocks); }},
       {"memcpy", [&] { return seconds_for(flat); }}});
  check(state, write_alike(by_kokkos, ours, target) && write_alike(in_blocks, ours, target));
}

template <class Cube>
struct SumOf {
  Cube cube;
  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k, double& sum) const {
    sum += cube(i, j, k);
  }
};

template <class Cube>
struct ExtremesOf {
  Cube cube;
  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k,
                                  Kokkos::MinMaxScalar<double>& extremes) const {
    const double value = cube(i, j, k);
    extremes.min_val = value < extremes.min_val ? value : extremes.min_val;
    extremes.max_val = value > extremes.max_val ? value : extremes.max_val;
  }
};

template <class Cube, bool finds_extremes>
using OverCube = std::conditional_t<finds_extremes, ExtremesOf<Cube>, SumOf<Cube>>;

/// The peer states the order of the data, and has whole rows as its tiles.
template <class Exec, class Layout, bool finds_extremes>
void reduce_box(benchmark::State& state, wherry::Space space, Kokkos::Array<Index, 3> extents,
                Index margin) {
  constexpr bool is_left = std::is_same_v<Layout, Kokkos::LayoutLeft>;
  constexpr auto order = is_left ? Kokkos::Iterate::Left : Kokkos::Iterate::Right;
  const auto values = scrambled<double, HostExec>(extents[0] * extents[1] * extents[2]);
  const HostView<const double***, Layout> cube(values.data(), extents[0], extents[1], extents[2]);
  const Kokkos::Array<Index, 3> lower{margin, margin, margin};
  const Kokkos::Array<Index, 3> upper{extents[0] - margin, extents[1] - margin,
                                      extents[2] - margin};
  Kokkos::Array<Index, 3> tile{1, std::min<Index>(extents[1], 64), 1};
  tile[is_left ? 0 : 2] = extents[is_left ? 0 : 2];

  const auto answer_of = [](const auto& reduce) {
    if constexpr (finds_extremes) {
      Kokkos::MinMaxScalar<double> extremes;
      reduce(Kokkos::MinMax<double>(extremes));
      return extremes.max_val - extremes.min_val;
    } else {
      double sum = 0;
      reduce(Kokkos::Sum<double>(sum));
      return sum;
    }
  };
  const auto by_kokkos = [&](const auto& policy) {
    return answer_of([&](const auto& reducer) {
      Kokkos::parallel_reduce("box", policy, OverCube<decltype(cube), finds_extremes>{cube},
                              reducer);
    });
  };
  const auto ours = [&] {
    return answer_of([&](const auto& reducer) {
      wherry::parallel_reduce(
          space, "box",
          wherry::MDRange<3>{{margin, margin, margin}, {upper[0], upper[1], upper[2]}},
          OverCube<wherry::In<double***, Layout>, finds_extremes>{cube}, reducer);
    });
  };
  const Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3, order, order>> tuned(lower, upper, tile);
  const Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3>> plain(lower, upper);
  compare(
      state, [&] { return seconds_for([&] { by_kokkos(tuned); }); },
      [&] { return seconds_for(ours); },
      {{"default", [&] { return seconds_for([&] { by_kokkos(plain); }); }}});
  check(state, std::abs(ours() / by_kokkos(tuned) - 1) < 1e-8);
}

const Suite suite([] {
  const auto add_transposes = [](const std::string& name, auto type, Index rows, Index columns,
                                 int rounds) {
    using T = decltype(type);
    add("host_transpose/" + name + "/own", rounds,
        [=](auto& state) { transpose<T, false>(state, rows, columns); });
    add("host_transpose/" + name + "/renamed", rounds,
        [=](auto& state) { transpose<T, true>(state, rows, columns); });
  };
  add_transposes("float64_11584", double{}, 11584, 11584, 7);
  add_transposes("float32_16384", float{}, 16384, 16384, 3);
  add_transposes("three_rows", double{}, 3, gib / 24, 7);
  add_transposes("three_columns", double{}, gib / 24, 3, 7);
  add_transposes("float64_500", double{}, 500, 500, 201);

  for_each_space([](auto type, wherry::Space space) {
    using Exec = typename decltype(type)::type;
    if constexpr (!wherry::detail::ExecutionTraits<Exec>::is_device) {
      const auto add_box = [&](const std::string& name, auto run, Kokkos::Array<Index, 3> extents,
                               Index margin) {
        add("host_box/" + name + '/' + wherry::space_name(space), 5,
            [=](auto& state) { run(state, space, extents, margin); });
      };
      using Left = Kokkos::LayoutLeft;
      using Right = Kokkos::LayoutRight;
      add_box("sum_right", reduce_box<Exec, Right, false>, {512, 512, 512}, 0);
      add_box("sum_left", reduce_box<Exec, Left, false>, {512, 512, 512}, 0);
      add_box("extremes_inner_right", reduce_box<Exec, Right, true>, {512, 512, 512}, 1);
      add_box("extremes_inner_left", reduce_box<Exec, Left, true>, {512, 512, 512}, 1);
      add_box("sum_3_by_3", reduce_box<Exec, Right, false>, {1 << 22, 3, 3}, 0);
    }
  });
});

}  // namespace perf::host_layouts
