#include "placement/machine.hpp"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <wherry/diagnostics/error.hpp>

#include "base/clock.hpp"
#include "device/runtime.hpp"

namespace wherry::detail {
namespace {

constexpr Machine unmeasured{};
std::atomic<const Machine*> current_machine{&unmeasured};

/// Readers hold no lock, so a version is never changed or freed.
const Machine& publish(const Machine& newer) {
  static std::mutex mutex;
  static auto* const versions = new std::list<Machine>;
  const std::lock_guard lock(mutex);
  current_machine = &versions->emplace_back(newer);
  return versions->back();
}

/// Holds no lock: a thread that waited here inside `with_views` would keep the probes from their
/// instance.
[[gnu::cold]] const Machine& measure(Space space) {
  const double start = seconds_now();
  Machine fresh;
  try {
    const Speeds speeds = measure_speeds(space);
    if (side_of(space) == Side::device) measure_link(fresh);
    fresh.speeds[space] = speeds;
  } catch (const OutOfMemory&) {
    if (side_of(space) == Side::host) throw;  // a full device is left out for now
  }
  Machine newer = known_machine();
  const double end = seconds_now();
  newer.speeds[space] = fresh.speeds[space];
  if (side_of(space) == Side::device) {
    newer.upload = fresh.upload;
    newer.download = fresh.download;
  }
  newer.seconds_to_measure += end - start;
  // The pause grows with the time that all tries have taken, so they add up to little.
  const bool is_good = fresh.speeds[space] && !fresh.was_busy();
  newer.next_try[space] = is_good ? 0 : end + std::max(1.0, 10 * newer.seconds_to_measure);
  return publish(newer);
}

bool is_due(const Machine& known, Space space) {
  const double next_try = known.next_try[space];
  return (next_try > 0 ? seconds_now() >= next_try : !known.speeds[space]) && is_in_reach(space);
}

}  // namespace

double Link::seconds_for(double bytes) const {
  if (bytes <= bytes_at(0)) return bytes > 0 ? seconds[0] : 0;
  int above = 1;
  while (above < sizes && bytes > bytes_at(above)) ++above;
  if (above == sizes) return bytes / bandwidth();
  const double part = (bytes - bytes_at(above - 1)) / (bytes_at(above) - bytes_at(above - 1));
  return seconds[above - 1] + part * std::max(seconds[above] - seconds[above - 1], 0.0);
}

bool is_in_reach(Space space) {
  return is_built_in(space) &&
         (space != Space::openmp || openmp_is_in_reach() || !is_built_in(Space::serial));
}

const Machine& known_machine() { return *current_machine.load(); }

const Machine& machine() {
  const Machine* known = &known_machine();
  for (std::size_t next = 0; next < real_spaces.size();) {
    const Space space = real_spaces[next++];
    if (!is_due(*known, space)) continue;
    known = &measure(space);
    next = 0;  // another thread's version may lack what this one had
  }
  return *known;
}

void pretend_machine(const Machine* given) { publish(given != nullptr ? *given : unmeasured); }

}  // namespace wherry::detail
