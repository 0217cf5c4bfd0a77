#include "placement/tolls.hpp"

#include <algorithm>
#include <utility>

namespace wherry::detail {
namespace {

/// Tells the leaning what others did since the last automatic call. What came before the first is
/// set-up, and will not come again.
void catch_up(Leaning& leaning, const Usage& now) {
  if (now.visits == leaning.at_last_call.visits) return;
  const Usage before = std::exchange(leaning.at_last_call, now);
  if (leaning.calls_here == 0) return;
  for (const Side side : {Side::host, Side::device}) {
    leaning.visit.read[side] = now.read[side] - before.read[side];
    leaning.visit.written[side] = now.written[side] - before.written[side];
  }
  leaning.calls_between_visits = std::max(std::exchange(leaning.calls_since_visit, 0), 1);
}

/// The share of a visit that falls to each call, if the visits go on as they have.
double share_of_visit(const Leaning& leaning) {
  const int period = leaning.calls_between_visits;
  if (period == 0 || leaning.calls_since_visit / 2 >= period) return 0;
  return 1.0 / std::max(period, leaning.calls_since_visit + 1);
}

void arrive(Leaning& leaning, Side side) {
  double& reluctance = leaning.reluctance[leaning.side];
  reluctance = leaning.earned < 2 ? 2 * reluctance : std::max(1.0, reluctance / 2);
  leaning.side = side;
  leaning.calls_here = 0;
  leaning.pull = leaning.earned = 0;
}

void stay(Leaning& leaning, double moves_lost) {
  const double away =
      moves_lost > 0 ? moves_lost / leaning.reluctance[opposite(leaning.side)] : moves_lost;
  leaning.pull = std::clamp(leaning.pull + (leaning.side == Side::host ? away : -away), -1.0, 1.0);
  leaning.earned += std::max(-moves_lost, 0.0);
}

void count_up(int& calls) { calls += calls < no_tracked_data - 1 ? 1 : 0; }

}  // namespace

Tolls tolls_for(const Needs& needs, const Leaning& of_dual_views, const Machine& machine) {
  Tolls tolls;
  if (!machine.speeds[device_space]) return tolls;
  for (const Tracked& data : needs.tracked) {
    Leaning leaning = data.leaning != nullptr ? *data.leaning : of_dual_views;
    catch_up(leaning, data.usage);
    const double share = share_of_visit(leaning);
    tolls.calls_here = std::min(tolls.calls_here, leaning.calls_here);
    for (const Side side : {Side::host, Side::device}) {
      const Side other = opposite(side);
      const auto seconds_to = [&](Side to, bool is_needed, double bytes) {
        return is_needed ? machine.link_to(to).seconds_for(std::min(bytes, data.bytes)) : 0;
      };
      const double inward = share * seconds_to(side, data.reads, leaning.visit.written[other]);
      const double outward = share * seconds_to(other, data.writes, leaning.visit.read[other]);
      tolls.each_call[side] += inward + outward;

      // Writing here what lives there is free now, but the others will have to fetch it.
      const bool takes_it_away = data.writes && leaning.calls_here > 0 && leaning.side == other;
      const double once =
          std::max(seconds_to(side, data.reads, data.stale[side]) - inward,
                   seconds_to(other, takes_it_away, data.bytes - data.stale[other]));
      tolls.once[side] += once;
      tolls.paid[side] += once * (side == Side::device ? leaning.pull : -leaning.pull);
    }
  }
  return tolls;
}

void note_call(const Needs& needs, Leaning& of_dual_views, Side side, double loss,
               const Tolls& tolls) {
  // For the call that makes a move, the way back is free, and the way here is the measure.
  const double toll = std::max(tolls.once.host, tolls.once.device);
  const double moves_lost = toll > 0 ? loss / toll : 0;
  for (auto data = needs.tracked.begin(); data != needs.tracked.end(); ++data) {
    const auto is_same = [&](const Tracked& other) { return other.leaning == data->leaning; };
    if (std::any_of(needs.tracked.begin(), data, is_same)) continue;
    Leaning& leaning = data->leaning != nullptr ? *data->leaning : of_dual_views;
    catch_up(leaning, data->usage);
    if (leaning.side != side) arrive(leaning, side);
    stay(leaning, moves_lost);
    count_up(leaning.calls_here);
    count_up(leaning.calls_since_visit);
  }
}

bool is_undisturbed(const Needs& needs, Side side) {
  return std::all_of(needs.tracked.begin(), needs.tracked.end(), [&](const Tracked& data) {
    const Leaning* const leaning = data.leaning;
    return data.stale[side] == 0 &&
           (leaning == nullptr || (leaning->calls_here > 0 && leaning->side == side &&
                                   leaning->at_last_call.visits == data.usage.visits));
  });
}

}  // namespace wherry::detail
