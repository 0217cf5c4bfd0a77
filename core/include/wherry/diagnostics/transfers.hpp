#pragma once

#include <cstdint>

namespace wherry {

/// What Wherry has copied. A copy counts for the side that it lands on, and the buffers of
/// `Space::emulated` are on the device side.
struct Transfers {
  std::uint64_t to_device_bytes = 0;
  std::uint64_t to_host_bytes = 0;
  std::uint64_t to_device_copies = 0;
  std::uint64_t to_host_copies = 0;
};

/// The totals of all threads since the start, or since `reset_transfers`.
Transfers transfers();

/// Empties the report too.
void reset_transfers();

}  // namespace wherry
