#pragma once

// The sides on which a copy reads and writes its Views.

#include "tracking/lease.hpp"

namespace wherry::detail {

/// Where a copy or a fill puts the new values: where the next kernel will most likely want them.
Side side_for_writing(Source& source);

/// The side to which the least has to move. `preferred` wins a tie.
Side side_for_reading(Source& source, Side preferred);

/// The instance if it is of that side, or else the side's default.
Queue queue_on(Side side, const Queue* instance);

/// Copies between two open leases' regions. Only a copy from side to side is a transfer.
void copy_leased(const Region& to, const Region& from, const Source& subject, const Queue* instance,
                 const Label& user, const char* reason);

}  // namespace wherry::detail
