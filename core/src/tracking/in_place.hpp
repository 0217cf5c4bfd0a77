#pragma once

// Most launches find all their data current where they run, and claims would be most of their cost.
// Such a launch only publishes what it uses, and whoever takes a claim looks for it. Each of the
// two stores before it loads what the other stores, so at least one sees the other.

#include <wherry/memory/detail/slot.hpp>

#include "tracking/claims.hpp"

namespace wherry::detail {

/// A thread publishes one launch at a time, and only then asks whether its data is free.
void publish(const CallData& data, Side side);

/// Returns once nobody looks at the data any more.
void withdraw() noexcept;

/// Whether another thread's launch is in the way of a claim that is on record.
bool meets_use_in_place(const Claim& claim);

/// By another thread.
bool is_used_in_place(const Storage& storage) noexcept;

}  // namespace wherry::detail
