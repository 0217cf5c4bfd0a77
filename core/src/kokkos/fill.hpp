#pragma once

#include <algorithm>
#include <wherry/memory/detail/region.hpp>

namespace wherry::detail {

inline bool is_all_zeros(const std::byte* value, std::int64_t bytes) {
  return std::all_of(value, value + bytes, [](std::byte each) { return each == std::byte{}; });
}

/// Gives each element the bytes of `value`. The queue's side reaches `to`.
void fill(const Region& to, const std::byte* value, const Queue& queue);

}  // namespace wherry::detail
