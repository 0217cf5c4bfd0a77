#pragma once

#include "transfer/copy.hpp"
#include "transfer/ledger.hpp"

namespace wherry::detail {

/// A `copy` that the ledger and any profiler hear of.
void recorded_copy(const Region& to, const Region& from, const Queue& queue,
                   const Purpose& purpose);

/// As messages show it.
std::string shown_name(const Subject& subject);

}  // namespace wherry::detail
