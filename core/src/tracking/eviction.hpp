#pragma once

#include <wherry/diagnostics/error.hpp>
#include <wherry/diagnostics/label.hpp>

#include "transfer/buffer.hpp"

namespace wherry::detail {

/// Hold this from `buffer_for` on a device until the buffer's owner is on record. Another thread
/// would otherwise find the memory gone, and nobody to evict or wait for.
[[nodiscard]] std::unique_lock<std::mutex> lock_allocation(Side side);

/// A buffer for `data`, as in `"u"`, ready for work on `queue`. On a device it sends the least
/// recently used arrays home until there is room, so call it there with no storage locked. It
/// throws `MemoryInUse` if other threads have the room: see `waiting_for_memory`.
Buffer buffer_for(const std::string& data, std::int64_t bytes, const Queue& queue,
                  const Label& user);

/// The same for the length of one call. It takes its own turn.
ScopedBuffer scoped_buffer_for(const std::string& data, std::int64_t bytes, const Queue& queue,
                               const Label& user);

}  // namespace wherry::detail
