#pragma once

// The messages about a launch's data.

#include "binding/use.hpp"

namespace wherry::detail {

std::string describe(const Use& use);

/// For the report, why a use that needs a copy does.
std::string reason_for_copy(const Use& use, Space space);

/// Does what the current `Mismatch` says about a use with an obstacle.
void report_mismatch(const Workunit& workunit, Space space, const Use& use);

[[noreturn]] void throw_conversions_conflict(const Workunit& workunit, const Use& converted,
                                             const Use& other);
[[noreturn]] void throw_outputs_overlap(const Workunit& workunit, const Use& a, const Use& b);

}  // namespace wherry::detail
