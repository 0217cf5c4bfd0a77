#pragma once

// A made-up machine with a GPU, on which decisions can be judged without a clock.

#include <set>

#include "placement/decision.hpp"

namespace simulated {

using namespace wherry::detail;
using wherry::Space;

inline Machine machine_with_gpu() {
  Machine made;
  made.speeds[Space::serial] = {1e-7, 1e-7, 0, 12e9, 2e6, 40e9, 2e-9, 1};
  made.speeds[Space::openmp] = {2.5e-6, 3e-6, 0, 150e9, 32e6, 500e9, 2e-9, 15};
  made.speeds[Space::cuda] = {9e-6, 16e-6, 4e-6, 2.8e12, 0, 2.8e12, 8e-9, 30'000};
  for (int size = 0; size < Link::sizes; ++size)
    made.upload.seconds[size] = made.download.seconds[size] = 1e-5 + Link::bytes_at(size) / 40e9;
  return made;
}

/// An Array of doubles, which starts on the host.
struct Data {
  explicit Data(double points) : bytes(8 * points) {}

  /// Returns the seconds that it takes to get there.
  double use_on(Side side, bool writes) {
    const bool moves_now = !is_current[side];
    moves += moves_now ? 1 : 0;
    is_current[side] = true;
    if (writes) is_current[opposite(side)] = false;
    usage.add(side, bytes, true, writes);
    return moves_now ? machine_with_gpu().link_to(side).seconds_for(bytes) : 0;
  }

  double bytes;
  BySide<bool> is_current{true, false};
  Usage usage;
  MigrationState migration;
  int moves = 0;
};

/// Updates each of its points. Like a real kernel, it keeps to the machine's constants only
/// roughly.
struct Kernel {
  double seconds_on(Space space) const {
    const Speeds speeds = machine.speeds[space].value();
    const double bandwidth =
        16 * points <= speeds.cache_bytes ? speeds.cache_bandwidth : speeds.bandwidth;
    const double busy = std::max(16 * points / bandwidth,
                                 steps * speeds.pace * std::max(1.0, points / speeds.width));
    const double copies = copier == side_of(space) ? 2 * machine.upload.seconds_for(8 * points) : 0;
    return speeds.latency + busy * slowness[space] + copies;
  }

  double best_seconds() const {
    return std::min(
        {seconds_on(Space::serial), seconds_on(Space::openmp), seconds_on(Space::cuda)});
  }

  /// Returns the seconds of one automatic call, with any move.
  double call(Data* data = nullptr, double disturbance = 0) {
    CallFacts now;
    now.points = points;
    for (const Space space : real_spaces) now.loads[space] = Load{points, 16 * points};
    if (copier) now.needs.borrowed[*copier] = {{8 * points, 1}, {8 * points, 1}};
    if (data != nullptr) {
      const auto stale = [&](Side side) { return data->is_current[side] ? 0 : data->bytes; };
      now.needs.tracked.push_back({nullptr,
                                   &data->migration,
                                   data->bytes,
                                   true,
                                   true,
                                   {stale(Side::host), stale(Side::device)},
                                   data->usage});
    }
    last = decide(now, history, std::nullopt, machine);
    commit(now, last, history);

    const AutomaticCallScope own;
    const double moving = data != nullptr ? data->use_on(side_of(last.space), true) : 0;
    const BySpace<double> cold_start{{2e-6, 8e-5, 3e-3}};
    const double seconds = seconds_on(last.space) + disturbance +
                           (tried.insert(last.space).second ? cold_start[last.space] : 0);
    history.timings[last.space].add(sample_of(seconds));
    return moving + seconds;
  }

  Sample sample_of(double seconds) const {
    if (last.space != Space::cuda || !after_move) return {points, seconds};
    const Speeds speeds = machine.speeds[Space::cuda].value();
    const double before_kernel = history.timings[Space::cuda].count() == 1 ? *after_move : 0;
    return {points, before_kernel, before_kernel, seconds - speeds.latency + speeds.empty_span};
  }

  double points;
  double steps;
  std::optional<Side> copier{};  // the side that cannot reach its borrowed data
  BySpace<double> slowness{{1.1, 1.2, 1.15}};
  std::optional<double> after_move{};  // CUDA is timed by stamps, and its second call is so late

  Machine machine = machine_with_gpu();
  CallHistory history{};
  Decision last{};
  std::set<Space> tried{};
};

}  // namespace simulated
