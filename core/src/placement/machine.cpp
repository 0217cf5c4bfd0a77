#include "placement/machine.hpp"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>

#include "space/clock.hpp"
#include "space/runtime.hpp"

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
  const Speeds speeds = measure_speeds(space);
  Machine newer = known_machine();
  if (newer.speeds[space]) return known_machine();  // another thread was faster
  newer.speeds[space] = speeds;
  if (side_of(space) == Side::device) measure_link(newer);
  newer.seconds_to_measure += seconds_now() - start;
  return publish(newer);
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
    if (known->speeds[space] || !is_in_reach(space)) continue;
    known = &measure(space);
    next = 0;  // another thread's version may lack what this one had
  }
  return *known;
}

void pretend_machine(const Machine* given) { publish(given != nullptr ? *given : unmeasured); }

}  // namespace wherry::detail
