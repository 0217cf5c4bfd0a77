#pragma once

// The time that a call would take on each space, from the machine and from the call's history.

#include <wherry/launch/detail/kernel_facts.hpp>

#include "placement/data_needs.hpp"
#include "placement/timings.hpp"

namespace wherry::detail {

/// All that is known of a call before it runs.
struct CallFacts {
  double points = 0;
  Finish finish = Finish::later;
  BySpace<std::optional<Load>> loads;  // empty where it cannot run
  DataNeeds needs;
};

/// In seconds for each call, with the copies of borrowed data.
struct TimeEstimate {
  double expected = 0;
  double optimistic = 0;  // less until timing confirms it, so that a close second is tried
  double least = 0;       // if the kernel computes nothing
  double copies = 0;
  bool is_measured = false;
  bool is_confirmed = false;  // measured, and not only right after its data moved
};

struct Forecast {
  BySpace<std::optional<TimeEstimate>> estimates;
  std::optional<double> steps;  // for each point, if warm timings show them
};

/// `steps_at_other_sizes` stands in for timings while there are none.
Forecast forecast_for(const CallFacts& call, const BySpace<Timings>& timings,
                      std::optional<double> steps_at_other_sizes, const Machine& machine);

}  // namespace wherry::detail
