#include "transfer/stream_slots.hpp"

#include <algorithm>
#include <wherry/diagnostics/error.hpp>

#include "base/text.hpp"
#include "device/runtime.hpp"

namespace wherry::detail {
namespace {

StreamSlots& slots_of(Side side) {
  static auto* const all = [] {
    at_kokkos_finalize(Ending::streams, free_stream_slots);
    return new std::array<StreamSlots, side_count>;
  }();
  return (*all)[static_cast<int>(side)];
}

void free_memory(StreamSlots& slots, Side side) {
  if (slots.pinned != nullptr) backend(side).deallocate(Memory::pinned, slots.pinned, slots.bytes);
  slots.pinned = nullptr;
  slots.bytes = 0;
}

}  // namespace

HeldSlots::HeldSlots(Side side, std::int64_t bytes) : slots_(slots_of(side)), lock_(slots_.mutex) {
  if (bytes <= slots_.bytes) return;
  free_memory(slots_, side);
  const std::int64_t size = std::max(bytes, Stream::most_slots * Stream::most_slot_bytes);
  slots_.pinned = allocate_pinned(side, size);
  if (slots_.pinned == nullptr) {
    throw OutOfMemory("a stream needs " + byte_count(size) +
                      " of pinned host memory, which is not free.");
  }
  slots_.bytes = size;
}

void free_stream_slots() {
  for (const Side side : {Side::device, Side::emulated}) {
    StreamSlots& slots = slots_of(side);
    const std::lock_guard lock(slots.mutex);
    free_memory(slots, side);
    const auto destroy = [&](Event& event) {
      if (event != nullptr) backend(side).destroy(std::exchange(event, nullptr));
    };
    std::for_each(slots.uploaded.begin(), slots.uploaded.end(), destroy);
    std::for_each(slots.returned.begin(), slots.returned.end(), destroy);
    destroy(slots.computed);
  }
}

}  // namespace wherry::detail
