#pragma once

// The ledger, sorted and judged, as both forms of the report show it.

#include <vector>

#include "base/text.hpp"
#include "launch/graph/replays.hpp"
#include "placement/review.hpp"
#include "placement/unfollowed.hpp"
#include "transfer/ledger.hpp"

namespace wherry::detail {

struct Advice {
  const char* kind;
  Name about;
  std::string finding;
  std::vector<Cure> cures;
  bool is_about_workunit = false;  // and not about data
};

/// Each list has the most bytes first.
struct Summary {
  Tallies totals{};
  std::vector<std::pair<Name, Tallies>> by_data;
  std::vector<std::pair<Name, Tallies>> by_workunit;
  std::vector<std::pair<Line, Tally>> lines;
  std::vector<Placed> placements;  // by name
  std::vector<Unfollowed> unfollowed;
  std::vector<Replays> graphs;
  std::vector<Advice> advice;
};

Summary summary_now();

Tally sum_of(const Tallies& tallies);

/// As in "upload".
const char* name_of(Direction direction);

}  // namespace wherry::detail
