#pragma once

#include "space/backend.hpp"

namespace wherry::detail {

// A device's link runs at full speed only from pinned memory. So host threads pack pageable data
// into a fixed set of pinned slots, each thread filling one while its other one crosses the link.
// The device end of `copy` must be packed. Both return when they are done with the host end.

void upload_through_ring(const StridedCopy& copy, const Queue& queue);
void download_through_ring(const StridedCopy& copy, const Queue& queue);

void free_transfer_rings();

}  // namespace wherry::detail
