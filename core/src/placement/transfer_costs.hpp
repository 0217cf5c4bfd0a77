#pragma once

// What tracked data adds to the cost of a side, and the account of the time lost by not moving it.

#include <limits>

#include "placement/data_needs.hpp"
#include "placement/machine.hpp"

namespace wherry::detail {

inline constexpr int no_tracked_data = std::numeric_limits<int>::max();

/// In seconds.
struct TransferCosts {
  BySide<double> once;       // to take the data there
  BySide<double> paid;       // the part of that which lost time has made up for; may be negative
  BySide<double> each_call;  // because others keep using the data on the opposite side
  int calls_here = no_tracked_data;  // automatic ones, for the data that came last
};

/// `of_dual_views` stands in for the state that a DualView has no room for.
TransferCosts transfer_costs_for(const DataNeeds& needs, const MigrationState& of_dual_views,
                                 const Machine& machine);

/// Notes a call on `side`, where the opposite one would have saved `loss`, which may be negative.
void note_call(const DataNeeds& needs, MigrationState& of_dual_views, Side side, double loss,
               const TransferCosts& costs);

/// Whether all of it is on that side, where the last automatic call left it, and nobody else has
/// used it since.
bool is_undisturbed(const DataNeeds& needs, Side side);

}  // namespace wherry::detail
