#pragma once

#include <vector>

#include "binding/use.hpp"

namespace wherry::detail {

using Group = std::vector<const Use*>;

/// Whether `separate_map_operands` would find nothing to do, which is far quicker to tell.
bool map_outputs_are_apart(const CallData& data);

/// A map acts as if it read all inputs first: isolates the inputs that an output would disturb,
/// and throws if outputs overlap.
void separate_map_operands(const Workunit& workunit, std::vector<Use>& uses);

struct Streaming {
  std::int64_t points;  // of a map, or 0
  bool is_needed;       // since the data does not fit
  bool is_last_resort;  // no tracked data could make way for larger pieces
};

/// Marks a map's host operands that can cross piece by piece. Each group is one set of elements.
std::vector<Group> groups_to_stream(std::vector<Use>& uses, const Streaming& streaming);

/// Sorts the uses into groups that have to share memory. Returns those that need a copy.
std::vector<Group> groups_to_stage(const std::vector<Use>& uses);

/// Whether one packed copy serves the whole group.
bool shares_one_packing(const Group& group);

}  // namespace wherry::detail
