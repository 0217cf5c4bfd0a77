#pragma once

// Where a source's values are, be it an Array, a DualView, under a Resident or borrowed.

#include <wherry/memory/detail/dual_source.hpp>

#include "tracking/sources/residents.hpp"
#include "transfer/ledger.hpp"

namespace wherry::detail {

inline DualSource& as_dual(Source& source) { return static_cast<DualSource&>(source); }

/// Sets the storage and part that using the source has to claim. Returns the source's own part.
const Part& locate(Source& source, Claim& claim, const Label* user, Residence& home);

/// How much of the source a reader on that side would have copied.
std::int64_t bytes_to_move(Source& source, Side side);

/// What the ledger calls it.
Subject subject_of(const Source& source);

bool share_elements(const Source& a, const Source& b);

}  // namespace wherry::detail
