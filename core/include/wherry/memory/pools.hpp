#pragma once

#include <cstdint>

namespace wherry {

/// Frees the buffers that Wherry keeps for reuse, when the application needs the memory itself.
/// Live Arrays are untouched.
void release_cached_memory();

/// Caps the device memory that Wherry holds, over `WHERRY_DEVICE_MEMORY`. 0 lifts the cap. Arrays
/// above it go back to the host when Wherry next needs memory.
void set_device_memory_limit(std::int64_t bytes);

}  // namespace wherry
