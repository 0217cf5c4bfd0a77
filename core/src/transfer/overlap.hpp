#pragma once

#include <wherry/memory/detail/region.hpp>

namespace wherry::detail {

/// Whether the two share a byte. Exact, except that strides too tangled to settle count as shared.
bool overlap(const Region& a, const Region& b);

/// The same for regions whose first elements are at these offsets, whatever their addresses say.
bool overlap(const Region& a, std::int64_t a_begin, const Region& b, std::int64_t b_begin);

/// Whether two indices may mean the same element, as with a stride of 0.
bool overlaps_itself(const Region& region);

}  // namespace wherry::detail
