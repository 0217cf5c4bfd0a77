#pragma once

// Results of reductions and scans, which Kokkos writes straight into the user's memory.

#include <wherry/diagnostics/label.hpp>
#include <wherry/memory/detail/region.hpp>

namespace wherry::detail {

/// Before the write. Throws if a guard is in the way.
void expect_result(const Region& result, const Queue& queue, const Label& user);

/// After the write.
void accept_result(const Region& result, const Queue& queue, const Label& user);

}  // namespace wherry::detail
