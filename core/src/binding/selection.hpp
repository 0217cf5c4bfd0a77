#pragma once

// Which of the data that a functor holds a launch is going to bind.

#include <wherry/memory/detail/slot_list.hpp>
#include <wherry/memory/detail/stated_uses.hpp>

namespace wherry::detail {

/// The thread's innermost `AccessScope`, or null.
inline thread_local const StatedUses* stated_uses = nullptr;

/// Does what the thread's `AccessScope` says. Returns false if there is none.
bool keep_to_stated_uses(SlotList& slots);

/// A class often holds a View and its mirror, and Kokkos lets a kernel on that side use only one of
/// them. This leaves the others unbound, unless they are all that it holds.
void leave_out_foreign_views(SlotList& slots, Side side);

}  // namespace wherry::detail
