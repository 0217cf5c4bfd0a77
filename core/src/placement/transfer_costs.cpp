#include "placement/transfer_costs.hpp"

#include <algorithm>
#include <utility>

namespace wherry::detail {
namespace {

/// Notes what others did since the last automatic call. What came before the first is
/// set-up, and will not come again.
void catch_up(MigrationState& migration, const Usage& now) {
  if (now.visits == migration.at_last_call.visits) return;
  const Usage before = std::exchange(migration.at_last_call, now);
  if (migration.calls_here == 0) return;
  for (const Side side : {Side::host, Side::device}) {
    migration.visit.read[side] = now.read[side] - before.read[side];
    migration.visit.written[side] = now.written[side] - before.written[side];
  }
  migration.calls_between_visits = std::max(std::exchange(migration.calls_since_visit, 0), 1);
}

/// The share of a visit that falls to each call, if the visits go on as they have.
double share_of_visit(const MigrationState& migration) {
  const int period = migration.calls_between_visits;
  if (period == 0 || migration.calls_since_visit / 2 >= period) return 0;
  return 1.0 / std::max(period, migration.calls_since_visit + 1);
}

void arrive(MigrationState& migration, Side side) {
  double& threshold_factor = migration.threshold_factor[migration.side];
  threshold_factor =
      migration.saved < 2 ? 2 * threshold_factor : std::max(1.0, threshold_factor / 2);
  migration.side = side;
  migration.calls_here = 0;
  migration.paid_share = migration.saved = 0;
}

void stay(MigrationState& migration, double moves_lost) {
  const double away = moves_lost > 0
                          ? moves_lost / migration.threshold_factor[opposite(migration.side)]
                          : moves_lost;
  migration.paid_share =
      std::clamp(migration.paid_share + (migration.side == Side::host ? away : -away), -1.0, 1.0);
  migration.saved += std::max(-moves_lost, 0.0);
}

void count_up(int& calls) { calls += calls < no_tracked_data - 1 ? 1 : 0; }

}  // namespace

TransferCosts transfer_costs_for(const DataNeeds& needs, const MigrationState& of_dual_views,
                                 const Machine& machine) {
  TransferCosts costs;
  if (!machine.speeds[device_space]) return costs;
  for (const Tracked& data : needs.tracked) {
    MigrationState migration = data.migration != nullptr ? *data.migration : of_dual_views;
    catch_up(migration, data.usage);
    const double share = share_of_visit(migration);
    costs.calls_here = std::min(costs.calls_here, migration.calls_here);
    for (const Side side : {Side::host, Side::device}) {
      const Side other = opposite(side);
      const auto seconds_to = [&](Side to, bool is_needed, double bytes) {
        return is_needed ? machine.link_to(to).seconds_for(std::min(bytes, data.bytes)) : 0;
      };
      const double inward = share * seconds_to(side, data.reads, migration.visit.written[other]);
      const double outward = share * seconds_to(other, data.writes, migration.visit.read[other]);
      costs.each_call[side] += inward + outward;

      // Writing here what lives there is free now, but the others will have to fetch it.
      const bool takes_it_away = data.writes && migration.calls_here > 0 && migration.side == other;
      const double once =
          std::max(seconds_to(side, data.reads, data.stale[side]) - inward,
                   seconds_to(other, takes_it_away, data.bytes - data.stale[other]));
      costs.once[side] += once;
      costs.paid[side] +=
          once * (side == Side::device ? migration.paid_share : -migration.paid_share);
    }
  }
  return costs;
}

void note_call(const DataNeeds& needs, MigrationState& of_dual_views, Side side, double loss,
               const TransferCosts& costs) {
  // For the call that makes a move, the way back is free, and the way here is the measure.
  const double move_cost = std::max(costs.once.host, costs.once.device);
  const double moves_lost = move_cost > 0 ? loss / move_cost : 0;
  for (auto data = needs.tracked.begin(); data != needs.tracked.end(); ++data) {
    const auto is_same = [&](const Tracked& other) { return other.migration == data->migration; };
    if (std::any_of(needs.tracked.begin(), data, is_same)) continue;
    MigrationState& migration = data->migration != nullptr ? *data->migration : of_dual_views;
    catch_up(migration, data->usage);
    if (migration.side != side) arrive(migration, side);
    stay(migration, moves_lost);
    count_up(migration.calls_here);
    count_up(migration.calls_since_visit);
  }
}

bool is_undisturbed(const DataNeeds& needs, Side side) {
  return std::all_of(needs.tracked.begin(), needs.tracked.end(), [&](const Tracked& data) {
    const MigrationState* const migration = data.migration;
    return data.stale[side] == 0 &&
           (migration == nullptr || (migration->calls_here > 0 && migration->side == side &&
                                     migration->at_last_call.visits == data.usage.visits));
  });
}

}  // namespace wherry::detail
