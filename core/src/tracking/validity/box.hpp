#pragma once

#include <array>
#include <cstdint>
#include <vector>
#include <wherry/memory/detail/region.hpp>

namespace wherry::detail {

/// The points from `lower` up to, but without, `upper`. Unused dimensions run from 0 to 1.
struct Box {
  std::array<std::int64_t, max_rank> lower{};
  std::array<std::int64_t, max_rank> upper{1, 1, 1, 1, 1, 1, 1, 1};

  bool operator==(const Box& other) const { return lower == other.lower && upper == other.upper; }

  std::int64_t volume() const;
};

using Boxes = std::vector<Box>;

/// Disjoint boxes that make up `boxes` without the holes, which may overlap.
Boxes without(Boxes boxes, const Boxes& holes);

}  // namespace wherry::detail
