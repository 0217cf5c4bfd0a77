#pragma once

#include "device/backend.hpp"

namespace wherry::detail {

// A device's link runs at full speed only from pinned memory. So host threads pack pageable data
// into a fixed set of pinned slots, each thread filling one while its other one crosses the link.

/// The two halves of a transfer. Each has the slots as one end, and both walk in the same order.
struct TransferSteps {
  StridedCopy on_host;
  StridedCopy on_device;
};

// Both return when they are done with the host's memory.
void upload_through_ring(const TransferSteps& crossing, const Queue& queue);
void download_through_ring(const TransferSteps& crossing, const Queue& queue);

/// Throws now if a later transfer would find no pinned memory.
void reserve_transfer_ring(Side side);

void free_transfer_rings();

}  // namespace wherry::detail
