#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>
#include <wherry/memory/detail/region.hpp>

namespace wherry::detail {

/// The points from `lower` up to, but without, `upper`. Unused dimensions run from 0 to 1.
struct Box {
  std::array<std::int64_t, max_rank> lower{};
  std::array<std::int64_t, max_rank> upper{1, 1, 1, 1, 1, 1, 1, 1};

  bool operator==(const Box& other) const { return lower == other.lower && upper == other.upper; }

  std::int64_t volume() const;
  bool meets(const Box& other) const;
  bool contains(const Box& other) const;
};

using Boxes = std::vector<Box>;

/// For boxes that meet.
Box intersection(const Box& a, const Box& b);

/// Disjoint boxes that make up `box` without `hole`, cut along the last dimension first.
Boxes without(const Box& box, const Box& hole);

/// The same for several of each. The holes may overlap.
Boxes without(Boxes boxes, const Boxes& holes);

/// The union of two disjoint boxes, if that is a box.
std::optional<Box> united(const Box& a, const Box& b);

/// Adds an item to a list, as one with all those for which `join(a, b)` has a result.
template <class Item, class Join>
void add_joining(std::vector<Item>& items, Item item, const Join& join) {
  for (auto other = items.begin(); other != items.end();) {
    if (std::optional<Item> both = join(item, *other)) {
      item = std::move(*both);
      items.erase(other);
      other = items.begin();
    } else {
      ++other;
    }
  }
  items.push_back(std::move(item));
}

/// The points of disjoint boxes, in as few boxes as joining finds.
Boxes coalesced(const Boxes& boxes);

}  // namespace wherry::detail
