// A kernel takes its latency, and then the longer of its traffic and its arithmetic. The arithmetic
// is unknown at first. Each timing gives a lower bound for it, which carries over to other spaces.

#include "placement/forecast.hpp"

#include <algorithm>

namespace wherry::detail {
namespace {

/// How far a time that was only worked out may be too high.
constexpr double optimism = 0.75;

/// How far latencies and copies may exceed the probe's, before the rest counts as arithmetic.
constexpr double slack = 1.25;

/// The call after a move finds the host's caches cold, which adds about this share of the latency.
constexpr double cost_of_cold_caches = 0.25;

double traffic_seconds(const Load& load, const Speeds& speeds) {
  const double cached = std::min(load.bytes / load.launches, speeds.cache_bytes) * load.launches;
  const double idle = std::max(1.0, speeds.width / std::max(load.points * load.lanes, 1.0));
  const bool has_own_caches = speeds.cache_bytes > 0;
  return (cached / speeds.cache_bandwidth + (load.bytes - cached) / speeds.bandwidth) *
         (has_own_caches ? idle : 1);
}

double seconds_per_step(const Load& load, const Speeds& speeds) {
  return speeds.pace * std::max(1 / load.lanes, load.points / (speeds.width * load.yield));
}

double busy_seconds(const Load& load, double steps, const Speeds& speeds) {
  return std::max(traffic_seconds(load, speeds), steps * seconds_per_step(load, speeds));
}

double copy_seconds(const DataNeeds& needs, Side side, const Machine& machine) {
  const auto seconds_of = [](const Copies& copies, const Link& link) {
    return copies.count == 0 ? 0 : copies.count * link.seconds_for(copies.bytes / copies.count);
  };
  const Borrowed& borrowed = needs.borrowed[side];
  const double inward = seconds_of(borrowed.inward, machine.link_to(side));
  const double back = seconds_of(borrowed.back, machine.link_to(opposite(side)));
  return needs.streams && side == Side::device ? std::max(inward, back) : inward + back;
}

/// What one space makes of a call.
struct Terms {
  const Load* load = nullptr;
  const Speeds* speeds = nullptr;
  double overhead = 0;  // latency and copies
  double least = 0;
  Sample best;
};

/// The fewest steps for each point that would explain the timings.
double steps_shown(Space space, const Terms& terms, bool is_warm) {
  const Speeds& speeds = *terms.speeds;
  const bool is_device = side_of(space) == Side::device;
  double excess = terms.best.span > 0 ? terms.best.span - slack * speeds.empty_span
                                      : terms.best.on_host - slack * terms.overhead;
  // Page faults cost some dozen passes over the data, waking threads up to a millisecond, and
  // loading a module many.
  if (!is_warm) excess -= 32 * terms.least + (is_device ? 0.05 : 0.001);
  if (excess < (is_device ? slack * traffic_seconds(*terms.load, speeds) : 0)) return 0;
  return excess / seconds_per_step(*terms.load, speeds);
}

}  // namespace

Forecast forecast_for(const CallFacts& call, const BySpace<Timings>& timings,
                      std::optional<double> steps_at_other_sizes, const Machine& machine) {
  Forecast forecast;
  BySpace<Terms> all_terms;
  double steps = 0;
  std::optional<double> steps_on_host;  // a device hides some, and may stumble over others
  bool any_is_warm = false;
  for (const Space space : real_spaces) {
    const std::optional<Load>& load = call.loads[space];
    const std::optional<Speeds>& speeds = machine.speeds[space];
    if (!load || !speeds) continue;
    TimeEstimate& estimate = forecast.estimates[space].emplace();
    estimate.copies = copy_seconds(call.needs, side_of(space), machine);
    estimate.is_measured = timings[space].is_warm();
    const double latency =
        call.finish == Finish::maybe_on_return ? speeds->reduce_latency : speeds->latency;
    const double overhead = load->launches * latency + estimate.copies;
    estimate.least = overhead + traffic_seconds(*load, *speeds);
    all_terms[space] = {&*load, &*speeds, overhead, estimate.least,
                        timings[space].best_for(call.points, *speeds)};
    if (timings[space].count() == 0) continue;
    const double shown = steps_shown(space, all_terms[space], estimate.is_measured);
    steps = std::max(steps, shown);
    any_is_warm |= estimate.is_measured;
    if (estimate.is_measured && side_of(space) == Side::host && !steps_on_host)
      steps_on_host = shown;
  }
  steps = steps_on_host.value_or(steps);
  if (any_is_warm) forecast.steps = steps;

  for (const Space space : real_spaces) {
    std::optional<TimeEstimate>& estimate = forecast.estimates[space];
    if (!estimate) continue;
    const Terms& terms = all_terms[space];
    const double measured = terms.best.seconds(*terms.speeds);
    if (estimate->is_measured) {
      estimate->expected = estimate->optimistic = measured;
      estimate->is_confirmed =
          timings[space].count() != 2 || terms.best.span <= 0 || call.needs.tracked.empty();
      if (!estimate->is_confirmed)
        estimate->optimistic -= cost_of_cold_caches * terms.speeds->latency;
      continue;
    }
    const double guess =
        any_is_warm ? steps : std::max(steps, steps_at_other_sizes.value_or(terms.load->steps));
    estimate->expected = terms.overhead + busy_seconds(*terms.load, guess, *terms.speeds);
    if (timings[space].count() > 0) estimate->expected = std::min(estimate->expected, measured);
    estimate->optimistic = optimism * estimate->expected;
  }
  return forecast;
}

}  // namespace wherry::detail
