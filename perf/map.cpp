// Maps on device data, against a device copy of as many bytes, and against Thrust.

#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/transform.h>
#include <thrust/zip_function.h>

#include "compare.hpp"
#include "functions.hpp"

namespace perf {

template <class... Ts>
using ThrustTuple = thrust::tuple<Ts...>;

struct ColumnOf {
  std::uint32_t length;
  KOKKOS_FUNCTION std::uint32_t operator()(std::uint32_t point) const { return point % length; }
};

namespace {

enum class Peer { copy, thrust };

/// `n` elements that begin `skip` elements into an allocation.
template <class T>
auto slice(std::int64_t n, std::int64_t skip = 0) {
  return Kokkos::subview(scrambled<T>(n + skip), std::make_pair(skip, n + skip));
}

template <class... Views>
auto iterator_over(const std::tuple<Views...>& views) {
  if constexpr (sizeof...(Views) == 1) {
    return std::get<0>(views).data();
  } else {
    const auto zip = [](const Views&... each) { return thrust::make_zip_iterator(each.data()...); };
    return std::apply(zip, views);
  }
}

template <class... Views>
std::int64_t bytes_in(const Views&... views) {
  return (static_cast<std::int64_t>(views.size() * sizeof(typename Views::value_type)) + ...);
}

/// Thrust's answers check Wherry's, whichever peer is timed.
template <class Ours, class Theirs, class Outputs>
void compete(benchmark::State& state, Peer peer, std::int64_t bytes, const Ours& ours,
             const Theirs& theirs, const Outputs& our_outputs, const Outputs& their_outputs) {
  const auto from = scrambled<std::uint8_t>(peer == Peer::copy ? bytes / 2 : 0);
  const auto to = scrambled<std::uint8_t>(static_cast<std::int64_t>(from.size()));
  const auto copy = [&] { Kokkos::deep_copy(Kokkos::DefaultExecutionSpace{}, to, from); };
  const Medians medians = compare(
      state,
      [&] { return peer == Peer::copy ? seconds_until_done(copy) : seconds_until_done(theirs); },
      [&] { return seconds_until_done(ours); });
  state.counters["GB/s"] = 1e-9 * static_cast<double>(bytes) / medians.wherry;
  state.counters["of_peer"] = medians.peer / medians.wherry;

  theirs();
  const auto found = iterator_over(our_outputs);
  check(state, thrust::equal(thrust::device, found, found + std::get<0>(our_outputs).size(),
                             iterator_over(their_outputs)));
}

template <class... Results, class F, class ThrustF, class... Inputs>
void flat(benchmark::State& state, Peer peer, const F& f, const ThrustF& for_thrust,
          const std::array<std::int64_t, sizeof...(Results)>& skips, const Inputs&... inputs) {
  const auto n = static_cast<std::int64_t>(std::max({inputs.size()...}));
  const auto outputs = [&] {
    return std::apply([&](auto... skip) { return std::tuple{slice<Results>(n, skip)...}; }, skips);
  };
  const auto our_outputs = outputs();
  const auto their_outputs = outputs();
  const auto ours = [&] {
    wherry::map_into(wherry::Space::cuda, "map", our_outputs, f, inputs...);
  };
  const auto theirs = [&] {
    const auto first = thrust::make_zip_iterator(inputs.data()...);
    thrust::transform(thrust::device, first, first + n, iterator_over(their_outputs),
                      thrust::make_zip_function(for_thrust));
  };
  const std::int64_t bytes =
      bytes_in(inputs...) + n * static_cast<std::int64_t>((sizeof(Results) + ...));
  compete(state, peer, bytes, ours, theirs, our_outputs, their_outputs);
}

void one_output(benchmark::State& state, Peer peer) {
  flat<float>(state, peer, Add<float>{}, Add<float>{}, {}, slice<float>(gib / 4),
              slice<float>(gib / 4));
}

/// Each array begins so many elements past an aligned address.
template <class T, int x = 0, int y = 0, int sum = 0, int difference = 0>
void add_sub(benchmark::State& state, Peer peer) {
  constexpr std::int64_t n = gib / sizeof(T);
  flat<T, T>(state, peer, AddSub<std::tuple, T>{}, AddSub<ThrustTuple, T>{}, {sum, difference},
             slice<T>(n, x), slice<T>(n, y));
}

void four_mixed(benchmark::State& state, Peer peer) {
  flat<bool, std::int16_t, float, double>(state, peer, FourMixed<std::tuple>{},
                                          FourMixed<ThrustTuple>{}, {}, slice<float>(gib / 8),
                                          slice<std::uint8_t>(gib / 8));
}

void eight_alike(benchmark::State& state, Peer peer) {
  flat<float, float, float, float, float, float, float, float>(
      state, peer, EightAlike<std::tuple>{}, EightAlike<ThrustTuple>{}, {}, slice<float>(gib / 4));
}

void eight_mixed(benchmark::State& state, Peer peer) {
  flat<bool, std::uint8_t, std::int16_t, std::int32_t, float, float, std::int64_t, double>(
      state, peer, EightMixed<std::tuple>{}, EightMixed<ThrustTuple>{}, {},
      slice<std::int32_t>(gib / 8), slice<double>(gib / 8));
}

template <std::uint32_t length>
void broadcast_row(benchmark::State& state, Peer peer) {
  constexpr std::int64_t rows = gib / 4 / length;
  constexpr std::int64_t n = rows * length;
  const auto x = slice<float>(n);
  const auto row = slice<float>(length);
  const std::tuple our_outputs{slice<float>(n), slice<float>(n)};
  const std::tuple their_outputs{slice<float>(n), slice<float>(n)};
  const auto table = [](const auto& view) { return wherry::inout(view.data(), rows, length); };
  const std::tuple tables{table(std::get<0>(our_outputs)), table(std::get<1>(our_outputs))};
  const auto x_table = table(x);
  const auto ours = [&] {
    wherry::map_into(wherry::Space::cuda, "map", tables, AddSub<std::tuple, float>{}, x_table, row);
  };
  const auto theirs = [&] {
    const auto columns = thrust::make_transform_iterator(
        thrust::counting_iterator<std::uint32_t>(0), ColumnOf{length});
    const auto first =
        thrust::make_zip_iterator(x.data(), thrust::make_permutation_iterator(row.data(), columns));
    thrust::transform(thrust::device, first, first + n, iterator_over(their_outputs),
                      thrust::make_zip_function(AddSub<ThrustTuple, float>{}));
  };
  compete(state, peer, 3 * bytes_in(x) + bytes_in(row), ours, theirs, our_outputs, their_outputs);
}

void add_both(const std::string& name, void (*run)(benchmark::State&, Peer)) {
  add("map/" + name + "/copy", 41, [run](auto& state) { run(state, Peer::copy); });
  add("map/" + name + "/thrust", 41, [run](auto& state) { run(state, Peer::thrust); });
}

const Suite suite([] {
  add_both("add", one_output);
  add_both("addsub_uint8", add_sub<std::uint8_t>);
  add_both("addsub_int32", add_sub<std::int32_t>);
  add_both("addsub_float64", add_sub<double>);
  add_both("four_mixed", four_mixed);
  add_both("eight_alike", eight_alike);
  add_both("eight_mixed", eight_mixed);
  add_both("slice_int32", add_sub<std::int32_t, 1, 1, 1, 1>);
  add_both("skewed_int32", add_sub<std::int32_t, 1, 2, 3, 0>);
  add_both("skewed_uint8", add_sub<std::uint8_t, 1, 6, 3, 0>);
  add_both("row_16384", broadcast_row<16384>);
  add_both("row_1001", broadcast_row<1001>);
  add_both("row_3", broadcast_row<3>);
});

}  // namespace
}  // namespace perf
