#pragma once

// What the report says of graphs.

#include <string>
#include <vector>

#include "transfer/ledger.hpp"

namespace wherry::detail {

struct ReplayedCall {
  Name workunit;
  std::string obstacle;  // to its being part of the device's graph, or nothing
};

/// The runs of the graphs that have one label and one line in the source.
struct Replays {
  Name graph;
  std::int64_t steps = 0;
  std::int64_t device_steps = 0;      // those that the device replayed, in whole or in part
  std::vector<ReplayedCall> calls{};  // of the one that last changed
};

/// A graph's entry in the log, which outlives it.
class ReplayEntry {
 public:
  explicit ReplayEntry(const Label& graph);

  void add_steps(std::int64_t steps, std::int64_t device_steps) const;
  void set_calls(std::vector<ReplayedCall> calls) const;

 private:
  Replays* entry_;
};

/// Those that have run since the last reset.
std::vector<Replays> replays_now();
void reset_replays();

}  // namespace wherry::detail
