#pragma once

// The constants of this machine, all of them measured.

#include <array>
#include <optional>
#include <wherry/launch/detail/kernel_facts.hpp>
#include <wherry/space/detail/queue.hpp>

namespace wherry::detail {

/// Times are in seconds, and bandwidths count bytes read plus bytes written.
struct Speeds {
  double latency = 0;  // of an empty kernel, until it is done
  double reduce_latency = 0;
  double empty_span = 0;  // between the device's time stamps around that kernel
  double bandwidth = 0;
  double cache_bytes = 0;  // of all the threads' own caches
  double cache_bandwidth = 0;
  double pace = 0;   // of one thread, for one step of arithmetic
  double width = 1;  // how many times that all threads together get done

  double flops_per_second() const { return flops_per_step * width / pace; }
};

/// The time of a copy of pageable memory, in one direction.
struct Link {
  static constexpr int sizes = 6;
  static constexpr double bytes_at(int size) { return 1024.0 * (1 << 3 * size); }  // up to 32 MiB

  std::array<double, sizes> seconds{};

  double seconds_for(double bytes) const;
  double bandwidth() const { return bytes_at(sizes - 1) / seconds.back(); }
};

struct Machine {
  BySpace<std::optional<Speeds>> speeds;
  Link upload;
  Link download;
  double seconds_to_measure = 0;
  BySpace<double> next_try;  // on the clock, after a measurement that failed or was disturbed

  /// Whether the threads had to queue for their cores, so that the constants say little.
  bool was_busy() const {
    const std::optional<Speeds>& threads = speeds[Space::openmp];
    return threads && threads->latency > 50'000 * threads->pace;
  }

  const Link& link_to(Side side) const { return side == Side::device ? upload : download; }
};

/// Whether a launch from this thread would really run there.
bool is_in_reach(Space space);

/// Measures the spaces that are in reach and not yet known, or due for another try. Call it from
/// host code.
const Machine& machine();

/// What has been measured so far.
const Machine& known_machine();

/// Lets a test state the constants, or have them measured again with null.
void pretend_machine(const Machine* given);

// probes.cpp
Speeds measure_speeds(Space space);
void measure_link(Machine& into);

}  // namespace wherry::detail
