#pragma once

// What tracked data adds to the cost of a side, and the account of the time lost by not moving it.

#include <limits>

#include "placement/machine.hpp"
#include "placement/needs.hpp"

namespace wherry::detail {

inline constexpr int no_tracked_data = std::numeric_limits<int>::max();

/// In seconds.
struct Tolls {
  BySide<double> once;       // to take the data there
  BySide<double> paid;       // the part of that which lost time has made up for; may be negative
  BySide<double> each_call;  // because others keep using the data on the opposite side
  int calls_here = no_tracked_data;  // automatic ones, for the data that came last
};

/// `of_dual_views` stands in for the leaning that a DualView has no room for.
Tolls tolls_for(const Needs& needs, const Leaning& of_dual_views, const Machine& machine);

/// Notes a call on `side`, where the opposite one would have saved `loss`, which may be negative.
void note_call(const Needs& needs, Leaning& of_dual_views, Side side, double loss,
               const Tolls& tolls);

/// Whether all of it is on that side, where the last automatic call left it, and nobody else has
/// used it since.
bool is_undisturbed(const Needs& needs, Side side);

}  // namespace wherry::detail
