#pragma once

#include <optional>

#include "tracking/validity/box.hpp"

namespace wherry::detail {

/// Some elements of a larger array. The address in `shape` means nothing.
struct Part {
  std::int64_t offset = 0;  // in bytes, from the array's first element
  Region shape;

  /// The elements in a replica that begins at `base`.
  Region in(std::byte* base, Memory memory) const;
};

bool overlap(const Part& a, const Part& b);
bool same_elements(const Part& a, const Part& b);

/// The coordinates in which an array's boxes are given: its dimensions, fastest first.
class Grid {
 public:
  /// No two indices of `shape` may mean the same element.
  explicit Grid(const Region& shape);

  Box whole() const;
  Part part_at(const Box& box) const;

  /// Disjoint boxes that hold just the part's elements, if its strides are among the grid's.
  std::optional<Boxes> boxes_of(const Part& part) const;

  /// A grid that also has the part's strides, where they divide a dimension. So a vector becomes
  /// three-dimensional when a face of a View over it turns up.
  Grid refined_for(const Part& part) const;

 private:
  Boxes boxes_of_range(int first, int last, std::int64_t begin, std::int64_t end) const;

  Region axes_;
};

}  // namespace wherry::detail
