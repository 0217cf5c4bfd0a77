// Looks back over the history: for the report, and for `explain` of a label.

#include "placement/review.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "device/runtime.hpp"
#include "placement/history.hpp"

namespace wherry::detail {
namespace {

/// A fixed space is a poor fit if it takes this many times as long as another, and if that has
/// cost so many seconds in all.
constexpr double poor_factor = 2;
constexpr double least_loss = 1e-4;

/// The whole of the tracked data has to cross, and what is written has to return. That is for each
/// call if others use the data too, since they stay where they are.
TransferCosts costs_of_leaving(Side side, const FixedCalls& fixed, const Machine& known) {
  TransferCosts costs;
  const Side other = opposite(side);
  double& move_cost = (fixed.has_data_to_itself ? costs.once : costs.each_call)[other];
  for (const Tracked& data : fixed.sampled.needs.tracked) {
    if (data.reads) move_cost += known.link_to(other).seconds_for(data.bytes);
    if (data.writes) move_cost += known.link_to(side).seconds_for(data.bytes);
  }
  return costs;
}

Placed review_fixed(const Record& record, Space space, const Machine& known) {
  const FixedCalls& fixed = record.fixed[space];
  Placed placed{record.name, fixed.sampled.points, {{space, fixed.count}}, {}};
  placed.explanation = {record.name.shown, space, "that space was asked for", {}};
  if (fixed.size_class == nullptr || !known.speeds[space]) return placed;
  if (kokkos_is_running()) fixed.size_class->read_stopwatches();
  const Forecast forecast =
      forecast_for(fixed.sampled, fixed.size_class->history.timings, *record.steps, known);
  const std::vector<Prediction>& all = placed.explanation.predictions =
      predictions_of(forecast, costs_of_leaving(side_of(space), fixed, known));

  const auto calls = static_cast<double>(std::max<std::int64_t>(fixed.count, 1));
  const auto total = [&](const Prediction& each) {
    return calls * each.seconds + each.move_seconds;
  };
  const Prediction& best = *std::min_element(
      all.begin(), all.end(), [&](const auto& a, const auto& b) { return total(a) < total(b); });
  const double own = forecast.estimates[space].value_or(TimeEstimate{}).expected;
  if (calls * own < std::max(poor_factor * total(best), total(best) + least_loss)) return placed;
  // A GPU hides arithmetic behind its traffic that the host would feel.
  const bool may_hide_work = side_of(space) == Side::device && !best.is_measured;
  placed.poor_fit = "ran " + counted(fixed.count, "time") + " on " + space_name(space) + ", at " +
                    duration_text(own) + " a call, but " + space_name(best.space) +
                    " would take about " + duration_text(best.seconds) +
                    (may_hide_work ? " if the kernel computes little." : ".");
  placed.better = best.space;
  return placed;
}

Placed review_automatic(const Record& record) {
  Placed placed{record.name, record.points, {}, explanation_of(record.name.shown, record.decision)};
  for (const Space space : real_spaces) {
    if (record.automatic_calls[space] > 0)
      placed.calls.emplace_back(space, record.automatic_calls[space]);
  }
  return placed;
}

bool has_automatic_calls(const Record& record) {
  const auto& calls = record.automatic_calls.values;
  return *std::max_element(calls.begin(), calls.end()) > 0;
}

/// Whether they took so long that the loss could matter. It needs none of the machine's constants.
bool may_be_poor(const Record& record, Space space) {
  const FixedCalls& fixed = record.fixed[space];
  if (fixed.count == 0 || fixed.size_class == nullptr) return false;
  if (kokkos_is_running()) fixed.size_class->read_stopwatches();
  const Timings& timings = fixed.size_class->history.timings[space];
  const double each = timings.best_for(fixed.sampled.points, {}).seconds({});
  return each * static_cast<double>(fixed.count) >= least_loss;
}

/// A report is still due where nothing can be measured.
const Machine& machine_if_possible() {
  try {
    if (kokkos_is_running() && enclosing_kernel() == nullptr) return machine();
  } catch (const Error&) {
    // It then goes without the predictions that are missing.
  }
  return known_machine();
}

}  // namespace

std::vector<Placed> placements_now() {
  std::vector<Placed> placements;
  std::vector<std::pair<std::shared_ptr<Record>, Space>> suspects;
  auto lock = lock_history();
  for (const auto& record : all_records()) {
    if (has_automatic_calls(*record)) placements.push_back(review_automatic(*record));
    for (const Space space : real_spaces) {
      if (may_be_poor(*record, space)) suspects.emplace_back(record, space);
    }
  }
  if (!suspects.empty()) {
    lock.unlock();
    const Machine& known = machine_if_possible();
    lock.lock();
    for (const auto& [record, space] : suspects) {
      Placed placed = review_fixed(*record, space, known);
      if (placed.better) placements.push_back(std::move(placed));
    }
  }
  std::stable_sort(placements.begin(), placements.end(), [](const Placed& a, const Placed& b) {
    return std::tie(a.workunit, a.points) < std::tie(b.workunit, b.points);
  });
  return placements;
}

void reset_placement_counts() {
  const auto lock = lock_history();
  for (const auto& record : all_records()) {
    record->automatic_calls = {};
    for (FixedCalls& fixed : record->fixed.values) fixed.count = fixed.count_at_sample = 0;
  }
}

}  // namespace wherry::detail

wherry::Explanation wherry::explain(const std::string& label) {
  using namespace detail;
  const Machine& known = machine_if_possible();
  const auto lock = lock_history();
  const auto records = all_records();
  for (const std::string& wanted : {label, without_numbers(label)}) {
    for (const auto& record : records) {
      if (record->name.label != wanted || !record->has_run) continue;
      const Space asked = record->last_asked;
      return asked != Space::automatic ? review_fixed(*record, asked, known).explanation
                                       : review_automatic(*record).explanation;
    }
  }
  throw Error(
      "explain knows no call with the label " + in_quotes(label) +
      ". It hears of those that have accessors and a real wherry::Space, given or default.");
}
