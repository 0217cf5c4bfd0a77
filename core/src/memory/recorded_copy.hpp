#pragma once

#include <wherry/memory/detail/copy.hpp>
#include <wherry/memory/detail/source.hpp>

#include "diagnostics/ledger.hpp"

namespace wherry::detail {

/// A `copy` that the ledger and any profiler hear of.
void recorded_copy(const Region& to, const Region& from, const Queue& queue,
                   const Purpose& purpose);

/// Throws now what a later copy between the two could throw for want of memory.
void reserve_for_copy(Memory to, Memory from);

Subject subject_of(const Source& source);

/// As messages show it.
std::string shown_name(const Subject& subject);

}  // namespace wherry::detail
