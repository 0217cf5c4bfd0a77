#pragma once

#include <wherry/memory/detail/region.hpp>

namespace wherry::detail {

/// Copies between two regions of one shape in any memories, in order with the work on `queue`.
/// Returns when it is done with memory that the host can reach.
void copy(const Region& to, const Region& from, const Queue& queue);

/// `to` is in the queue's own memory.
void fill_zero(const Region& to, const Queue& queue);

}  // namespace wherry::detail
