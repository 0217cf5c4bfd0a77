#include "placement/decision.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace wherry::detail {
namespace {

/// A rival has to take less than this share of the time. Closer than that is noise.
constexpr double clear_lead = 0.95;

/// So many calls on the same data make a loop, which is expected to run for so many more.
constexpr int calls_of_a_loop = 3;
constexpr double calls_to_expect = 500;

/// A second look takes two calls, and at most this share of the time since the last.
constexpr double share_for_looks = 0.01;

class Decider {
 public:
  Decider(Decision& decision, const Experience& experience)
      : decision_(decision), experience_(experience), tolls_(decision.tolls) {}

  void decide() {
    const std::optional<Space> host = best_on(Side::host);
    const std::optional<Space> device = best_on(Side::device);
    if (host && device) {
      choose_side(*host, *device);
    } else {
      settle(host ? *host : device.value_or(configured_space()), std::nullopt, Reason::fastest);
    }
    if (decision_.reason == Reason::fastest || decision_.reason == Reason::move_not_paid)
      take_second_look();
    if (decision_.reason != Reason::fastest) return;
    const auto is_rival = [&](Space space) { return space != decision_.space && is_open(space); };
    if (std::none_of(real_spaces.begin(), real_spaces.end(), is_rival)) {
      decision_.reason = Reason::only_one;
    } else if (!outlook(decision_.space).is_measured || is_only_hoped_to_win()) {
      decision_.reason = Reason::untried;
    }
  }

 private:
  bool is_open(Space space) const { return decision_.forecast.outlooks[space].has_value(); }
  Outlook outlook(Space space) const {
    return decision_.forecast.outlooks[space].value_or(Outlook{});
  }
  double expected(Space space) const {
    return outlook(space).expected + tolls_.each_call[side_of(space)];
  }
  double hoped(Space space) const {
    const bool is_incumbent = space == experience_.back_after_look.value_or(
                                           experience_.latest.value_or(Space::automatic));
    return (outlook(space).hoped + tolls_.each_call[side_of(space)]) *
           (is_incumbent ? clear_lead : 1);
  }

  bool is_only_hoped_to_win() const {
    return !outlook(decision_.space).is_confirmed && decision_.loss > 0;
  }

  std::optional<Space> best_on(Side side) const {
    std::optional<Space> best;
    for (const Space space : real_spaces) {
      if (side_of(space) == side && is_open(space) && (!best || hoped(space) < hoped(*best)))
        best = space;
    }
    return best;
  }

  void settle(Space space, std::optional<Space> rival, Reason reason) {
    decision_.space = space;
    decision_.reason = reason;
    decision_.rival = rival;
    decision_.loss = rival ? expected(space) - expected(*rival) : 0;
  }

  void choose_side(Space host, Space device) {
    const bool host_is_near = tolls_.once.host <= tolls_.once.device;
    const Space near = host_is_near ? host : device;
    const Space far = host_is_near ? device : host;
    if (hoped(far) >= hoped(near)) return settle(near, far, Reason::fastest);

    const double toll = std::abs(tolls_.once.host - tolls_.once.device);
    const double paid = tolls_.paid[side_of(far)];
    if (toll == 0) return settle(far, near, Reason::fastest);
    if (expected(near) - expected(far) + paid >= toll) return settle(far, near, Reason::move_paid);

    // Otherwise only if the data's other users have not gained from where it is.
    if (paid >= 0 && outlook(near).is_measured) {
      if (experience_.on_trial == side_of(near) && outlook(far).is_measured)
        return settle(far, near, Reason::bet_lost);
      const bool is_loop =
          std::min<std::int64_t>(experience_.calls, tolls_.calls_here) >= calls_of_a_loop;
      if (is_loop && experience_.debt <= 0 && (hoped(near) - hoped(far)) * calls_to_expect >= toll)
        return settle(far, near, Reason::loop_bet);
    }
    settle(near, far, Reason::move_not_paid);
  }

  /// A timing may have been disturbed, and a model is only that. Tracked data never moves for it.
  void take_second_look() {
    const Space usual = decision_.space;
    if (!outlook(usual).is_measured) return;
    if (experience_.back_after_look && experience_.calls_in_a_row < 2 &&
        is_worth_a_look(experience_.latest.value_or(usual), usual)) {
      return look_at(experience_.latest.value_or(usual));
    }
    for (const Space space : real_spaces) {
      if (!is_worth_a_look(space, usual)) continue;
      const double allowance = std::ldexp(experience_.seconds_since_look[space] * share_for_looks,
                                          -experience_.looks_in_vain[space]);
      if (2 * expected(space) <= allowance) return look_at(space);
    }
  }

  bool is_worth_a_look(Space space, Space usual) const {
    const bool moves_data =
        side_of(space) != side_of(usual) && tolls_.calls_here != no_tracked_data;
    return space != usual && is_open(space) && !moves_data &&
           outlook(space).least < clear_lead * outlook(usual).expected;
  }

  void look_at(Space space) {
    if (side_of(space) != side_of(decision_.space)) decision_.rival = decision_.space;
    decision_.space = space;
    decision_.reason = Reason::second_look;
  }

  Decision& decision_;
  const Experience& experience_;
  const Tolls& tolls_;
};

void note_bets(const Decision& decision, const Outlook& outlook, Experience& experience) {
  const Side side = side_of(decision.space);
  const bool moves = decision.reason == Reason::move_paid || decision.reason == Reason::loop_bet;
  if (decision.reason == Reason::loop_bet) {
    experience.debt = decision.tolls.once[side] - decision.tolls.paid[side];
    experience.side_of_bet = side;
  } else if (side == experience.side_of_bet && outlook.is_measured) {
    experience.debt += std::min(decision.loss, 0.0);
  }
  if (outlook.is_confirmed) {
    experience.on_trial.reset();
  } else if (moves) {
    experience.on_trial = side;
  }
}

void note_looks(const Decision& decision, const Outlook& outlook, Experience& experience) {
  for (double& seconds : experience.seconds_since_look.values) seconds += outlook.expected;
  experience.seconds_since_look[decision.space] = 0;
  if (decision.reason == Reason::second_look) {
    if (!experience.back_after_look) experience.back_after_look = experience.latest;
  } else if (std::exchange(experience.back_after_look, std::nullopt) && experience.latest) {
    int& in_vain = experience.looks_in_vain[*experience.latest];
    in_vain = decision.space == experience.latest ? 0 : in_vain + 1;
  }
}

}  // namespace

Decision decide(const Case& call, const Experience& experience,
                std::optional<double> steps_at_other_sizes, const Machine& machine) {
  Decision decision;
  decision.forecast = forecast_for(call, experience.timings, steps_at_other_sizes, machine);
  decision.tolls = tolls_for(call.needs, experience.of_dual_views, machine);
  Decider(decision, experience).decide();
  return decision;
}

void commit(const Case& call, const Decision& decision, Experience& experience) {
  const Outlook outlook = decision.forecast.outlooks[decision.space].value_or(Outlook{});
  // A kernel is taken for light until it is timed, so an untimed gain is no reason to stay.
  const double loss = outlook.is_measured ? decision.loss : std::max(decision.loss, 0.0);
  note_call(call.needs, experience.of_dual_views, side_of(decision.space), loss, decision.tolls);
  note_bets(decision, outlook, experience);
  note_looks(decision, outlook, experience);
  experience.calls_in_a_row =
      decision.space == experience.latest ? std::min(experience.calls_in_a_row + 1, 8) : 1;
  experience.latest = decision.space;
  ++experience.calls;
}

}  // namespace wherry::detail
