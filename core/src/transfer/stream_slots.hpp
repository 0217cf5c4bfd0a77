#pragma once

#include <array>
#include <mutex>

#include "device/backend.hpp"
#include "transfer/stream.hpp"

namespace wherry::detail {

/// The pinned memory and events that a side keeps for streams. They are not the transfer ring's,
/// since a stream's kernels must not hold up other threads' copies.
struct StreamSlots {
  std::mutex mutex;
  std::byte* pinned = nullptr;
  std::int64_t bytes = 0;
  std::array<Event, Stream::most_slots> uploaded{};
  std::array<Event, Stream::most_slots> returned{};
  Event computed = nullptr;
};

/// One stream's turn at them.
class HeldSlots {
 public:
  HeldSlots(Side side, std::int64_t bytes);

  StreamSlots* operator->() const { return &slots_; }

 private:
  StreamSlots& slots_;
  std::lock_guard<std::mutex> lock_;
};

void free_stream_slots();

}  // namespace wherry::detail
