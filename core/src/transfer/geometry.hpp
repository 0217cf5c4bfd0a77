#pragma once

#include <algorithm>
#include <array>
#include <wherry/memory/detail/region.hpp>

#include "device/strided_copy.hpp"

namespace wherry::detail {

/// The dimensions from the fastest to the slowest.
std::array<int, max_rank> fastest_first(const Region& region, Order order = Order::any);

/// The bytes from the lowest element to the first, which only negative strides make more than 0.
std::int64_t bytes_below_first(const Region& region);

/// The same elements, with each dimension that has a negative stride reversed.
Region ascending(const Region& region);

inline bool same_extents(const Region& a, const Region& b) {
  return std::equal(a.extents, a.extents + a.rank, b.extents, b.extents + b.rank);
}

/// Whether both have the same extents, and the same strides wherever those matter.
bool same_pattern(const Region& a, const Region& b);

/// Whether each index means the same bytes in both.
inline bool same_elements(const Region& a, const Region& b) {
  return a.data == b.data && same_pattern(a, b);
}

/// The region as NumPy stretches it to `shape`, to which it must broadcast.
Region stretched(const Region& region, const Region& shape);

using Index = std::array<std::int64_t, max_rank>;

/// The index of the element that holds a byte, counted from the region's first.
Index index_at(const Region& region, std::int64_t byte_offset);

/// The first byte of `a` that differs from its twin in `b`, or null. Both are host memory.
const std::byte* first_difference(const Region& a, const Region& b);

/// A copy between two regions of one shape, walking memory in the order of `guide`.
StridedCopy plan_copy(const Region& to, const Region& from, const Region& guide);

/// Calls `visit(in_a, in_b, bytes)` for each run that is contiguous in two regions of one shape,
/// in the order of `a`'s memory, until it returns false.
template <class Visit>
void for_each_run(const Region& a, const Region& b, const Visit& visit) {
  if (a.size() == 0) return;
  const StridedCopy walk = plan_copy(a, b, a);
  const std::int64_t runs = walk.bytes() / walk.run;
  for (std::int64_t run = 0; run < runs; ++run) {
    if (!visit(walk.to + walk.offset_of_run(run, walk.to_strides),
               walk.from + walk.offset_of_run(run, walk.from_strides), walk.run))
      return;
  }
}

/// Whether the two share a byte. Exact, except that strides too tangled to settle count as shared.
bool overlap(const Region& a, const Region& b);

/// The same for regions whose first elements are at these offsets, whatever their addresses say.
bool overlap(const Region& a, std::int64_t a_begin, const Region& b, std::int64_t b_begin);

/// Whether two indices may mean the same element, as with a stride of 0.
bool overlaps_itself(const Region& region);

}  // namespace wherry::detail
