#pragma once

#include "tracking/call_trace.hpp"

namespace wherry::detail {

/// The nodes for so many repeats of the calls. One waits for another if they share data that either
/// writes, unless other edges see to that.
std::vector<GraphNode> nodes_for(const std::vector<const CallTrace*>& calls, int repeats);

}  // namespace wherry::detail
