#pragma once

namespace wherry {

/// Frees the buffers that Wherry keeps for reuse, when the application needs the memory itself.
/// Live Arrays are untouched.
void release_cached_memory();

}  // namespace wherry
