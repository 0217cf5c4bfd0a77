#pragma once

#include <array>
#include <wherry/memory/detail/region.hpp>

#include "space/strided_copy.hpp"

namespace wherry::detail {

/// The dimensions from the fastest to the slowest.
std::array<int, max_rank> fastest_first(const Region& region, Order order = Order::any);

/// Whether both have the same extents, and the same strides wherever those matter.
bool same_pattern(const Region& a, const Region& b);

/// Whether each index means the same bytes in both.
inline bool same_elements(const Region& a, const Region& b) {
  return a.data == b.data && same_pattern(a, b);
}

using Index = std::array<std::int64_t, max_rank>;

/// The index of the element that holds a byte, counted from the region's first.
Index index_at(const Region& region, std::int64_t byte_offset);

/// The first byte of `a` that differs from its twin in `b`, or null. Both are host memory.
const std::byte* first_difference(const Region& a, const Region& b);

/// A copy between two regions of one shape, walking memory in the order of `guide`.
StridedCopy plan_copy(const Region& to, const Region& from, const Region& guide);

}  // namespace wherry::detail
