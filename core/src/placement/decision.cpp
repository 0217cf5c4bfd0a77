#include "placement/decision.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wherry::detail {
namespace {

/// An alternative has to take less than this share of the time. Closer than that is noise.
constexpr double clear_lead = 0.95;

/// So many calls on the same data make a loop, which is expected to run for so many more.
constexpr int calls_of_a_loop = 3;
constexpr double calls_to_expect = 500;

/// To time a space again takes two calls, and at most this share of the time since the last.
constexpr double share_for_retiming = 0.01;

class Decider {
 public:
  Decider(Decision& decision, const CallHistory& history)
      : decision_(decision), history_(history), costs_(decision.costs) {}

  void decide() {
    const std::optional<Space> host = best_on(Side::host);
    const std::optional<Space> device = best_on(Side::device);
    if (host && device) {
      choose_side(*host, *device);
    } else {
      settle(host ? *host : device.value_or(configured_space()), std::nullopt, Reason::fastest);
    }
    if (decision_.reason == Reason::fastest || decision_.reason == Reason::move_not_paid)
      consider_retiming();
    if (decision_.reason != Reason::fastest) return;
    const auto is_alternative = [&](Space space) {
      return space != decision_.space && is_open(space);
    };
    if (std::none_of(real_spaces.begin(), real_spaces.end(), is_alternative)) {
      decision_.reason = Reason::only_one;
    } else if (!estimate(decision_.space).is_measured || wins_only_if_optimistic()) {
      decision_.reason = Reason::untried;
    }
  }

 private:
  bool is_open(Space space) const { return decision_.forecast.estimates[space].has_value(); }
  TimeEstimate estimate(Space space) const {
    return decision_.forecast.estimates[space].value_or(TimeEstimate{});
  }
  double expected(Space space) const {
    return estimate(space).expected + costs_.each_call[side_of(space)];
  }
  double optimistic(Space space) const {
    const bool is_current =
        space == history_.back_after_retiming.value_or(history_.latest.value_or(Space::automatic));
    return (estimate(space).optimistic + costs_.each_call[side_of(space)]) *
           (is_current ? clear_lead : 1);
  }

  bool wins_only_if_optimistic() const {
    return !estimate(decision_.space).is_confirmed && decision_.loss > 0;
  }

  std::optional<Space> best_on(Side side) const {
    std::optional<Space> best;
    for (const Space space : real_spaces) {
      if (side_of(space) == side && is_open(space) &&
          (!best || optimistic(space) < optimistic(*best)))
        best = space;
    }
    return best;
  }

  void settle(Space space, std::optional<Space> alternative, Reason reason) {
    decision_.space = space;
    decision_.reason = reason;
    decision_.alternative = alternative;
    decision_.loss = alternative ? expected(space) - expected(*alternative) : 0;
  }

  void choose_side(Space host, Space device) {
    const bool host_is_near = costs_.once.host <= costs_.once.device;
    const Space near = host_is_near ? host : device;
    const Space far = host_is_near ? device : host;
    if (optimistic(far) >= optimistic(near)) return settle(near, far, Reason::fastest);

    const double move_cost = std::abs(costs_.once.host - costs_.once.device);
    const double paid = costs_.paid[side_of(far)];
    if (move_cost == 0) return settle(far, near, Reason::fastest);
    if (expected(near) - expected(far) + paid >= move_cost)
      return settle(far, near, Reason::move_paid);

    // Otherwise only if the data's other users have not gained from where it is.
    if (paid >= 0 && estimate(near).is_measured) {
      if (history_.on_trial == side_of(near) && estimate(far).is_measured)
        return settle(far, near, Reason::move_back);
      const bool is_loop =
          std::min<std::int64_t>(history_.calls, costs_.calls_here) >= calls_of_a_loop;
      if (is_loop && history_.unrepaid <= 0 &&
          (optimistic(near) - optimistic(far)) * calls_to_expect >= move_cost)
        return settle(far, near, Reason::early_move);
    }
    settle(near, far, Reason::move_not_paid);
  }

  /// A timing may have been disturbed, and a model is only that. Tracked data never moves for it.
  void consider_retiming() {
    const Space usual = decision_.space;
    if (!estimate(usual).is_measured) return;
    if (history_.back_after_retiming && history_.calls_in_a_row < 2 &&
        is_worth_retiming(history_.latest.value_or(usual), usual)) {
      return retime_on(history_.latest.value_or(usual));
    }
    for (const Space space : real_spaces) {
      if (!is_worth_retiming(space, usual)) continue;
      const double allowance = std::ldexp(history_.seconds_since_timing[space] * share_for_retiming,
                                          -history_.useless_retimings[space]);
      if (2 * expected(space) <= allowance) return retime_on(space);
    }
  }

  bool is_worth_retiming(Space space, Space usual) const {
    const bool moves_data =
        side_of(space) != side_of(usual) && costs_.calls_here != no_tracked_data;
    return space != usual && is_open(space) && !moves_data &&
           estimate(space).least < clear_lead * estimate(usual).expected;
  }

  void retime_on(Space space) {
    if (side_of(space) != side_of(decision_.space)) decision_.alternative = decision_.space;
    decision_.space = space;
    decision_.reason = Reason::retiming;
  }

  Decision& decision_;
  const CallHistory& history_;
  const TransferCosts& costs_;
};

void note_moves(const Decision& decision, const TimeEstimate& estimate, CallHistory& history) {
  const Side side = side_of(decision.space);
  const bool moves = decision.reason == Reason::move_paid || decision.reason == Reason::early_move;
  if (decision.reason == Reason::early_move) {
    history.unrepaid = decision.costs.once[side] - decision.costs.paid[side];
    history.side_of_early_move = side;
  } else if (side == history.side_of_early_move && estimate.is_measured) {
    history.unrepaid += std::min(decision.loss, 0.0);
  }
  if (estimate.is_confirmed) {
    history.on_trial.reset();
  } else if (moves) {
    history.on_trial = side;
  }
}

void note_retimings(const Decision& decision, const TimeEstimate& estimate, CallHistory& history) {
  for (double& seconds : history.seconds_since_timing.values) seconds += estimate.expected;
  history.seconds_since_timing[decision.space] = 0;
  if (decision.reason == Reason::retiming) {
    if (!history.back_after_retiming) history.back_after_retiming = history.latest;
  } else if (std::exchange(history.back_after_retiming, std::nullopt) && history.latest) {
    int& useless = history.useless_retimings[*history.latest];
    useless = decision.space == history.latest ? 0 : useless + 1;
  }
}

}  // namespace

Decision decide(const CallFacts& call, const CallHistory& history,
                std::optional<double> steps_at_other_sizes, const Machine& machine) {
  Decision decision;
  decision.forecast = forecast_for(call, history.timings, steps_at_other_sizes, machine);
  decision.costs = transfer_costs_for(call.needs, history.of_dual_views, machine);
  Decider(decision, history).decide();
  return decision;
}

void commit(const CallFacts& call, const Decision& decision, CallHistory& history) {
  const TimeEstimate estimate =
      decision.forecast.estimates[decision.space].value_or(TimeEstimate{});
  // A kernel is taken for light until it is timed, so an untimed gain is no reason to stay.
  const double loss = estimate.is_measured ? decision.loss : std::max(decision.loss, 0.0);
  note_call(call.needs, history.of_dual_views, side_of(decision.space), loss, decision.costs);
  note_moves(decision, estimate, history);
  note_retimings(decision, estimate, history);
  history.calls_in_a_row =
      decision.space == history.latest ? std::min(history.calls_in_a_row + 1, 8) : 1;
  history.latest = decision.space;
  ++history.calls;
}

}  // namespace wherry::detail
