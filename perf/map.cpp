// map of (x + y, x - y) on device data, against device copies of the same number of bytes.

#include "compare.hpp"

namespace perf {

template <class T>
struct AddSub {
  KOKKOS_FUNCTION std::tuple<T, T> operator()(T x, T y) const {
    return {static_cast<T>(x + y), static_cast<T>(x - y)};
  }
};

template <class T>
struct Scramble {
  Kokkos::View<T*> values;
  std::uint64_t seed;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    values(i) = static_cast<T>((static_cast<std::uint64_t>(i) + seed) * 0x9e3779b97f4a7c15U >> 40U);
  }
};

template <class T>
struct CountWrong {
  wherry::In<T*> x;
  wherry::In<T*> y;
  wherry::In<T*> sum;
  wherry::In<T*> difference;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& wrong) const {
    if (sum(i) != static_cast<T>(x(i) + y(i)) || difference(i) != static_cast<T>(x(i) - y(i)))
      ++wrong;
  }
};

namespace {

template <class T>
void add_sub(benchmark::State& state) {
  constexpr std::int64_t bytes = std::int64_t{1} << 30;
  constexpr std::int64_t n = bytes / sizeof(T);
  using View = Kokkos::View<T*>;
  const View x("x", n);
  const View y("y", n);
  const View x_copy("x copy", n);
  const View y_copy("y copy", n);
  Kokkos::parallel_for("fill", n, Scramble<T>{x, 1});
  Kokkos::parallel_for("fill", n, Scramble<T>{y, 77777});

  const Kokkos::DefaultExecutionSpace exec;
  wherry::SoA<T, T> results;
  const auto peer = [&] {
    Kokkos::deep_copy(exec, x_copy, x);
    Kokkos::deep_copy(exec, y_copy, y);
  };
  const auto ours = [&] {
    results = wherry::map(wherry::Space::cuda, "addsub", AddSub<T>{}, x, y);
  };
  const Medians medians = compare(
      state, [&] { return seconds_until_done(peer); }, [&] { return seconds_until_done(ours); });
  state.counters["copy_GB/s"] = 4e-9 * bytes / medians.peer;
  state.counters["map_GB/s"] = 4e-9 * bytes / medians.wherry;
  state.counters["of_copy"] = medians.peer / medians.wherry;

  const auto [sum, difference] = results;
  std::int64_t wrong = -1;
  wherry::parallel_reduce(wherry::Space::cuda, "check", n, CountWrong<T>{x, y, sum, difference},
                          wrong);
  check(state, wrong == 0);
}

const Suite suite([] {
  add("map_addsub/uint8", 51, add_sub<std::uint8_t>);
  add("map_addsub/int32", 51, add_sub<std::int32_t>);
  add("map_addsub/float64", 51, add_sub<double>);
});

}  // namespace
}  // namespace perf
