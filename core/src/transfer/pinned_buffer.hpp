#pragma once

#include "base/text.hpp"
#include "transfer/pool.hpp"

namespace wherry::detail {

/// Pinned memory that a side keeps for its transfers, and the events that say when it is free.
template <int event_count>
struct PinnedBuffer {
  std::byte* data = nullptr;
  std::int64_t bytes = 0;
  std::array<Event, event_count> events{};

  bool try_to_reserve(Side side, std::int64_t wanted) {
    if (wanted <= bytes) return true;
    free(side);
    do data = allocate(side, Memory::pinned, wanted);
    while (data == nullptr && free_idle_host_memory());
    bytes = data != nullptr ? wanted : 0;
    return data != nullptr;
  }

  void reserve(Side side, std::int64_t wanted) {
    if (try_to_reserve(side, wanted)) return;
    throw OutOfMemory("a transfer needs " + byte_count(wanted) +
                      " of pinned host memory, which is not free.");
  }

  void free(Side side) {
    if (data != nullptr) backend(side).deallocate(Memory::pinned, data, bytes);
    for (Event event : events) {
      if (event != nullptr) backend(side).destroy(event);
    }
    *this = {};
  }
};

}  // namespace wherry::detail
