#pragma once

// The time that a call would take on each space, from the machine and from the call's history.

#include <wherry/launch/detail/kernel_facts.hpp>

#include "placement/needs.hpp"
#include "placement/timings.hpp"

namespace wherry::detail {

/// All that is known of a call before it runs.
struct Case {
  double points = 0;
  Finish finish = Finish::later;
  BySpace<std::optional<Load>> loads;  // empty where it cannot run
  Needs needs;
};

/// In seconds for each call, with the copies of borrowed data.
struct Outlook {
  double expected = 0;
  double hoped = 0;  // less where timing has yet to confirm it, so that a near rival gets its try
  double least = 0;  // if the kernel computes nothing
  double copies = 0;
  bool is_measured = false;
  bool is_confirmed = false;  // measured, and not only right after its data moved
};

struct Forecast {
  BySpace<std::optional<Outlook>> outlooks;
  std::optional<double> steps;  // for each point, if warm timings show them
};

/// `steps_at_other_sizes` stands in for timings while there are none.
Forecast forecast_for(const Case& call, const BySpace<Timings>& timings,
                      std::optional<double> steps_at_other_sizes, const Machine& machine);

}  // namespace wherry::detail
