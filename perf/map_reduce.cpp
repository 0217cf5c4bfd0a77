// map_reduce on 1 GiB of device data, against cub::DeviceReduce. Both bring the result to the host.

#include "compare.hpp"
#include "cub_reduce.hpp"
#include "functions.hpp"

namespace perf {

struct Itself {
  template <class T>
  KOKKOS_FUNCTION T operator()(T x) const {
    return x;
  }
};

struct Thrice {
  KOKKOS_FUNCTION std::tuple<float, float, float> operator()(float x) const { return {x, x, x}; }
};

namespace {

template <class Theirs, class Ours>
void compete(benchmark::State& state, const Theirs& theirs, const Ours& ours) {
  const Medians medians = compare(
      state, [&] { return seconds_for(theirs); }, [&] { return seconds_for(ours); });
  state.counters["GB/s"] = 1e-9 * gib / medians.wherry;
  state.counters["of_peer"] = medians.peer / medians.wherry;
}

template <class T>
void sum(benchmark::State& state) {
  const auto x = scrambled<T>(gib / sizeof(T));
  CubReduce cub;
  T expected = 0;
  T found = 1;
  compete(
      state, [&] { expected = cub.sum(x.data(), static_cast<int>(x.size())); },
      [&] {
        wherry::map_reduce(wherry::Space::cuda, "sum", std::tuple{Kokkos::Sum<T>(found)}, Itself{},
                           x);
      });
  check(state, found == expected);
}

void sum_min_max(benchmark::State& state) {
  const auto x = scrambled<float>(gib / 4);
  CubReduce cub;
  Summary expected{};
  Summary found{};
  const std::tuple reducers{Kokkos::Sum<double>(found.sum), Kokkos::Min<float>(found.least),
                            Kokkos::Max<float>(found.most)};
  compete(
      state, [&] { expected = cub.summary(x.data(), static_cast<int>(x.size())); },
      [&] { wherry::map_reduce(wherry::Space::cuda, "summary", reducers, Thrice{}, x); });
  check(state, found.sum == expected.sum && found.least == expected.least &&
                   found.most == expected.most && found.most > 0);
}

const Suite suite([] {
  add("map_reduce/sum_uint32", 101, sum<std::uint32_t>);
  add("map_reduce/sum_float64", 101, sum<double>);
  add("map_reduce/sum_min_max", 101, sum_min_max);
});

}  // namespace
}  // namespace perf
