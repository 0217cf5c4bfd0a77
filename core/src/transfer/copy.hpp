#pragma once

#include <wherry/memory/detail/copy.hpp>

#include "transfer/ledger.hpp"

namespace wherry::detail {

/// Throws now what a later copy between the two could throw for want of memory.
void reserve_for_copy(Memory to, Memory from);

/// A `copy` that the ledger and any profiler hear of.
void recorded_copy(const Region& to, const Region& from, const Queue& queue,
                   const Purpose& purpose);

/// As messages show it.
std::string shown_name(const DataIdentity& subject);

}  // namespace wherry::detail
