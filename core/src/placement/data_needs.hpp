#pragma once

// What a call's data asks of each side, given where it is now.

#include <memory>
#include <vector>
#include <wherry/memory/detail/slot.hpp>

#include "tracking/usage.hpp"

namespace wherry::detail {

constexpr Side opposite(Side side) { return side == Side::host ? Side::device : Side::host; }

struct Copies {
  double bytes = 0;
  int count = 0;
};

/// The borrowed data that one side cannot reach, which each call there would copy.
struct Borrowed {
  Copies inward;
  Copies back;

  bool any() const { return inward.count + back.count > 0; }
};

/// Data that stays where it is taken.
struct Tracked {
  std::shared_ptr<Storage> storage;  // null for a DualView
  MigrationState* migration;         // likewise
  double bytes;
  bool reads;
  bool writes;
  BySide<double> stale;  // bytes
  Usage usage;
};

struct DataNeeds {
  double bytes_touched = 0;
  double device_bytes = 0;  // that have to fit there at once
  bool streams = false;     // its copies overlap each other and the kernel
  BySide<Borrowed> borrowed;
  std::vector<Tracked> tracked;
};

/// Each point is taken to touch one element of each array. Timing shows if it does more.
DataNeeds needs_of(const CallData& data, double points, const Label& user);

/// The elements of the largest source.
double largest_size_in(const CallData& data);

}  // namespace wherry::detail
