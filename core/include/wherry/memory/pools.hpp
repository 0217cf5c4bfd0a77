#pragma once

#include <cstdint>

namespace wherry {

/// @addtogroup tracked
/// @{

/// Frees the idle buffers that Wherry keeps for reuse.
///
/// Call it when your application needs that memory itself. Arrays keep their elements.
/// @par Example
/// @snippet core_test.cpp release_cached_memory
void release_cached_memory();

/// Limits the device memory that Wherry holds.
///
/// When Wherry next needs memory beyond the limit, it moves the least recently used Arrays back to
/// the host. The limit does not cover your own `Kokkos::View` objects.
/// @param bytes The limit, or 0 for none. It overrides `WHERRY_DEVICE_MEMORY`.
/// @throws Error if `bytes` is negative.
/// @par Example
/// @snippet core_test.cpp set_device_memory_limit
void set_device_memory_limit(std::int64_t bytes);

/// @}

}  // namespace wherry
