#pragma once

// The taking of turns that all comparisons share.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <functional>
#include <limits>
#include <map>
#include <string>
#include <vector>

namespace perf {

/// NaN for no values, as when a wrong answer ends a benchmark in its warm-up.
inline double median(std::vector<double> values) {
  if (values.empty()) return std::numeric_limits<double>::quiet_NaN();
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

struct Entrant {
  std::string name;
  std::function<double()> turn;  // returns the seconds that count
};

/// Each entrant's seconds, round by round.
using Laps = std::map<std::string, std::vector<double>>;

/// After a warm-up the entrants take turns, and the next one starts each round, so that none gains
/// from the order or from a drifting clock rate. The benchmark's own time is the last entrant's.
inline Laps race(benchmark::State& state, const std::vector<Entrant>& field) {
  Laps laps;
  for (const Entrant& each : field) {
    each.turn();
    laps[each.name].reserve(state.max_iterations);
  }
  for (std::size_t round = 0; state.KeepRunning(); ++round) {
    for (std::size_t place = 0; place < field.size(); ++place) {
      const Entrant& each = field[(round + place) % field.size()];
      laps[each.name].push_back(each.turn());
    }
    state.SetIterationTime(laps[field.back().name].back());
  }
  return laps;
}

}  // namespace perf
