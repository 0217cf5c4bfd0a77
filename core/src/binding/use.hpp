#pragma once

#include <wherry/memory/detail/slot.hpp>

namespace wherry::detail {

/// Why an accessor cannot work on its source's own memory.
enum class Obstacle { none, location, layout, alignment };

inline bool has_stated_layout(const Region& region, const Demand& demand) {
  return demand.order == Order::any || is_packed(region, demand.order);
}

inline bool is_aligned(const std::byte* data, const Demand& demand) {
  return (reinterpret_cast<std::uintptr_t>(data) & (demand.alignment - 1)) == 0;
}

inline Obstacle obstacle_for(const Region& region, const Demand& demand, Side side) {
  Obstacle obstacle = Obstacle::none;
  if (!is_aligned(region.data, demand)) obstacle = Obstacle::alignment;
  if (!has_stated_layout(region, demand)) obstacle = Obstacle::layout;
  if (!reaches(side, region.memory)) obstacle = Obstacle::location;
  return obstacle == Obstacle::none || region.size() == 0 ? Obstacle::none : obstacle;
}

inline void point_at(const Slot& slot, const Region& region) {
  slot.handle->data = region.data;
  const int rank = slot.demand->rank;
  for (int d = 0; d < rank; ++d) {
    slot.lengths[d] = Length{region.extents[d]};
    if (slot.demand->order == Order::any) slot.lengths[rank + d] = Length{region.strides[d]};
  }
}

/// What one accessor does with its source in a launch.
struct Use {
  const Slot* slot;
  Region region;
  Obstacle obstacle;
  bool reads;
  bool writes;
  bool is_tracked;
  bool isolated = false;  // needs a private copy, to be read as it was before the launch
  bool streams = false;   // crosses piece by piece instead

  const Demand& demand() const { return *slot->demand; }
  bool needs_copy() const { return obstacle != Obstacle::none || isolated; }
};

}  // namespace wherry::detail
