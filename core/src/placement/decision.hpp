#pragma once

// Picks a space from a forecast and the transfer costs. It reads no clock and touches no data.

#include "placement/forecast.hpp"
#include "placement/transfer_costs.hpp"

namespace wherry::detail {

enum class Reason {
  only_one,
  fastest,
  untried,        // it promises the most, and timing has yet to confirm that
  retiming,       // a slower space is timed again, now and then
  move_not_paid,  // the other side is faster, but not yet by enough
  move_paid,
  early_move,  // the move is not paid for, but the calls look like a loop
  move_back,   // back from a side that was tried and found slower
};

struct Decision {
  Space space = Space::serial;
  Reason reason = Reason::only_one;
  Forecast forecast;
  TransferCosts costs;
  std::optional<Space> alternative;  // the best on the opposite side
  double loss = 0;                   // against that one, in seconds for each call
};

/// What has come of one kind of call so far.
struct CallHistory {
  BySpace<Timings> timings;
  std::optional<Space> latest;
  std::int64_t calls = 0;
  int calls_in_a_row = 0;  // on the latest space, up to a few

  double unrepaid = 0;  // the part of an early move's cost that it has yet to save
  Side side_of_early_move = Side::host;
  std::optional<Side> on_trial;  // a side that it has just gone to, and had never timed
  MigrationState of_dual_views;

  BySpace<double> seconds_since_timing;
  BySpace<int> useless_retimings;
  std::optional<Space> back_after_retiming;
};

Decision decide(const CallFacts& call, const CallHistory& history,
                std::optional<double> steps_at_other_sizes, const Machine& machine);

/// Notes that the call goes ahead as decided.
void commit(const CallFacts& call, const Decision& decision, CallHistory& history);

}  // namespace wherry::detail
