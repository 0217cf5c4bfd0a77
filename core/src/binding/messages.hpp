#pragma once

// The messages about a launch's data.

#include "binding/use.hpp"
#include "device/kokkos_memory.hpp"

namespace wherry::detail {

std::string describe(const Use& use);

/// For the report, why a use that needs a copy does.
std::string reason_for_copy(const Use& use, Space space);

/// Does what the current `Mismatch` says about a use with an obstacle.
void report_mismatch(const Workunit& workunit, Space space, const Use& use);

/// The same for a `wherry::kokkos::View`, if using it on that space moves it out of its own.
void report_moved_view(const Label& user, Space space, Source& source, const Demand& demand);

/// Warns of real Views in a functor on `emulated`, or throws under `Mismatch::error`.
void report_raw_views(const Label& user, const std::vector<KokkosAllocation>& views);

[[noreturn]] void throw_conversions_conflict(const Workunit& workunit, const Use& converted,
                                             const Use& other);
[[noreturn]] void throw_outputs_overlap(const Workunit& workunit, const Use& a, const Use& b);

}  // namespace wherry::detail
