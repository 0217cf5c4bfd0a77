#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>
#include <wherry/wherry.hpp>

#include "race.hpp"

namespace perf {

/// Set by a wrong answer, and returned from `main`.
inline bool any_answer_wrong = false;

inline void fail(benchmark::State& state, const char* reason) {
  any_answer_wrong = true;
  state.SkipWithError(reason);
}

inline void check(benchmark::State& state, bool is_right) {
  if (!is_right) fail(state, "wrong answer");
}

template <class Work>
double seconds_for(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

template <class Work>
double seconds_until_done(const Work& work) {
  return seconds_for([&] {
    work();
    Kokkos::fence();
  });
}

struct Medians {
  double peer;
  double wherry;
  double added;  // the median difference within a round
};

/// Races two functions that return the seconds of one run. The `other_peers` join the same
/// rounds, and each gets the counters `<name>_us` and `<name>_speedup`.
template <class Peer, class Wherry>
Medians compare(benchmark::State& state, const Peer& peer, const Wherry& wherry,
                const std::vector<Entrant>& other_peers = {}) {
  std::vector<Entrant> field = other_peers;
  field.push_back({"peer", std::cref(peer)});
  field.push_back({"wherry", std::cref(wherry)});
  const Laps laps = race(state, field);
  const std::vector<double>& peer_times = laps.at("peer");
  const std::vector<double>& wherry_times = laps.at("wherry");
  std::vector<double> ratios;
  std::vector<double> differences;
  for (std::size_t round = 0; round < peer_times.size(); ++round) {
    ratios.push_back(wherry_times[round] / peer_times[round]);
    differences.push_back(wherry_times[round] - peer_times[round]);
  }
  const Medians medians{median(peer_times), median(wherry_times), median(differences)};
  state.counters["peer_us"] = medians.peer * 1e6;
  state.counters["wherry_us"] = medians.wherry * 1e6;
  state.counters["ratio"] = median(ratios);
  for (const Entrant& other : other_peers) {
    const double seconds = median(laps.at(other.name));
    state.counters[other.name + "_us"] = seconds * 1e6;
    state.counters[other.name + "_speedup"] = seconds / medians.wherry;
  }
  return medians;
}

/// Whether two contiguous Views have the same elements, and not only zeros.
template <class View>
bool agree(const View& a, const View& b) {
  return std::equal(a.data(), a.data() + a.size(), b.data()) &&
         std::any_of(a.data(), a.data() + a.size(), [](auto value) { return value != 0; });
}

/// Whether `ours` writes into the cleared Views what `peer` does.
template <class Peer, class Ours, class... Views>
bool write_alike(const Peer& peer, const Ours& ours, const Views&... outputs) {
  (Kokkos::deep_copy(outputs, 0), ...);
  peer();
  const auto agrees_with = [&](const auto&... expected) {
    (Kokkos::deep_copy(outputs, 0), ...);
    ours();
    return (agree(expected, wherry::get(outputs)) && ...);
  };
  return agrees_with(wherry::get(outputs)...);
}

template <class Function>
void add(const std::string& name, int rounds, const Function& function) {
  benchmark::RegisterBenchmark(name.c_str(), function)
      ->Iterations(rounds)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

/// Calls `fn(Type<Exec>{}, space)` for each real space that is built in.
template <class Exec>
struct Type {
  using type = Exec;
};
template <class Fn>
void for_each_space(const Fn& fn) {
  for (const wherry::Space space : wherry::available_spaces()) {
    if (space == wherry::Space::emulated) continue;
    wherry::detail::on_space(
        space, [&](const auto& exec) { fn(Type<std::decay_t<decltype(exec)>>{}, space); });
  }
}

/// The space with memory of its own.
inline wherry::Space device_space() {
  using wherry::Space;
  return wherry::detail::is_built_in(Space::cuda) ? Space::cuda : Space::emulated;
}

/// Benchmarks are added once Kokkos is running.
inline std::vector<void (*)()>& suites() {
  static std::vector<void (*)()> all;
  return all;
}
struct Suite {
  explicit Suite(void (*add_benchmarks)()) { suites().push_back(add_benchmarks); }
};

}  // namespace perf
