#pragma once

// The ledger, sorted and judged, as both forms of the report show it.

#include <vector>

#include "diagnostics/ledger.hpp"
#include "diagnostics/text.hpp"

namespace wherry::detail {

struct Advice {
  const char* kind;
  Name data;
  std::string finding;
  std::vector<Cure> cures;
};

/// Each list has the most bytes first.
struct Summary {
  Tallies totals{};
  std::vector<std::pair<Name, Tallies>> by_data;
  std::vector<std::pair<Name, Tallies>> by_workunit;
  std::vector<std::pair<Line, Tally>> lines;
  std::vector<Advice> advice;
};

Summary summarise(const Ledger& ledger);

Tally sum_of(const Tallies& tallies);

/// As in "upload".
const char* name_of(Direction direction);

}  // namespace wherry::detail
