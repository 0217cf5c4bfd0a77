#pragma once

// Picks a space from a forecast and the tolls. It reads no clock and touches no data.

#include "placement/forecast.hpp"
#include "placement/tolls.hpp"

namespace wherry::detail {

enum class Reason {
  only_one,
  fastest,
  untried,        // it promises the most, and timing has yet to confirm that
  second_look,    // a slower space is timed again, now and then
  move_not_paid,  // the other side is faster, but not yet by enough
  move_paid,
  loop_bet,  // the move is not paid for, but the calls look like a loop
  bet_lost,  // back from a side that was tried and found slower
};

struct Decision {
  Space space = Space::serial;
  Reason reason = Reason::only_one;
  Forecast forecast;
  Tolls tolls;
  std::optional<Space> rival;  // the best on the opposite side
  double loss = 0;             // against the rival, in seconds for each call
};

/// What has come of one kind of call so far.
struct Experience {
  BySpace<Timings> timings;
  std::optional<Space> latest;
  std::int64_t calls = 0;
  int calls_in_a_row = 0;  // on the latest space, up to a few

  double debt = 0;  // of a move made on a bet, which its gains have yet to repay
  Side side_of_bet = Side::host;
  std::optional<Side> on_trial;  // a side that it has just gone to, and had never timed
  Leaning of_dual_views;

  BySpace<double> seconds_since_look;
  BySpace<int> looks_in_vain;
  std::optional<Space> back_after_look;
};

Decision decide(const Case& call, const Experience& experience,
                std::optional<double> steps_at_other_sizes, const Machine& machine);

/// Notes that the call goes ahead as decided.
void commit(const Case& call, const Decision& decision, Experience& experience);

}  // namespace wherry::detail
