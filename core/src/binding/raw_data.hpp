#pragma once

// What a functor holds that Wherry cannot move: real Views, and pointers.

#include <wherry/memory/detail/slot_list.hpp>
#include <wherry/space/detail/functor_bytes.hpp>

namespace wherry::detail {

inline bool could_be_an_address(const void* word) {
  const auto address = reinterpret_cast<std::uintptr_t>(word);
  return address >> 20 != 0 && address >> 57 == 0;
}

/// Whether it seems to point at memory of the device's, other than through its slots.
bool points_to_the_device(const FunctorBytes& functor, const SlotList& slots);

/// Before a launch on `emulated`. Names the real Views, and lets the launch work in place on the
/// borrowed data that it may also reach through one, or that a device would have in its own memory.
void review_raw_data(const Label& user, const FunctorBytes& functor, SlotList& slots);

}  // namespace wherry::detail
