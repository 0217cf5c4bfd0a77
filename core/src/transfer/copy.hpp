#pragma once

#include <wherry/memory/detail/copy.hpp>

namespace wherry::detail {

/// Throws now what a later copy between the two could throw for want of memory.
void reserve_for_copy(Memory to, Memory from);

/// Waits for the work that a copy between the two would be queued behind.
void wait_before_copy(Memory to, Memory from, const Queue& queue);

}  // namespace wherry::detail
