#pragma once

#include <cstdint>

namespace wherry {

/// @addtogroup diagnostics
/// @{

/// Counts the copies that Wherry has made.
///
/// A copy counts for the side that it arrives on. The buffers of `Space::emulated` count as device
/// memory.
/// @see transfers(), for an example.
struct Transfers {
  std::uint64_t to_device_bytes = 0;   ///< The bytes copied to the device.
  std::uint64_t to_host_bytes = 0;     ///< The bytes copied to the host.
  std::uint64_t to_device_copies = 0;  ///< The number of copies to the device.
  std::uint64_t to_host_copies = 0;    ///< The number of copies to the host.
};

/// Returns what all threads have copied since the program started, or since reset_transfers().
/// @par Example
/// @snippet core_test.cpp Scale
/// @snippet core_test.cpp transfers
Transfers transfers();

/// Sets the counts of transfers() to zero, and empties the report().
/// @par Example
/// @snippet core_test.cpp transfers
void reset_transfers();

/// @}

}  // namespace wherry
