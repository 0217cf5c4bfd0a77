#include "info/facts.hpp"
#include "placement/forecast.hpp"

namespace wherry::cli {
namespace {

using namespace detail;

/// For a kernel that updates one double at each point. `copier` is the side that cannot reach it.
Space winner_at(double points, double steps, std::optional<Side> copier, const Machine& machine) {
  CallFacts call;
  call.points = points;
  for (const Space space : real_spaces) call.loads[space] = Load{points, 16 * points, steps};
  if (copier) call.needs.borrowed[*copier] = {{8 * points, 1}, {8 * points, 1}};
  const Forecast forecast = forecast_for(call, {}, std::nullopt, machine);
  std::optional<std::pair<double, Space>> best;
  for (const Space space : real_spaces) {
    const std::optional<TimeEstimate>& estimate = forecast.estimates[space];
    if (estimate && (!best || estimate->expected < best->first)) best = {estimate->expected, space};
  }
  return best ? best->second : Space::serial;
}

}  // namespace

std::vector<Crossover> crossovers_on(const Machine& measured, int threads) {
  Machine machine = measured;
  if (threads == 1 && machine.speeds[Space::serial]) machine.speeds[Space::openmp].reset();
  std::vector<std::pair<const char*, std::optional<Side>>> places{{"in place", std::nullopt}};
  if (machine.speeds[detail::device_space])
    places.insert(places.end(), {{"borrowed host", Side::device}, {"borrowed device", Side::host}});
  std::vector<Crossover> crossovers;
  for (const auto& [kernel, steps] : {std::pair{"light", 0.0}, std::pair{"heavy", 100.0}}) {
    for (const auto& [data, copier] : places) {
      auto& winners = crossovers.emplace_back(Crossover{kernel, data, {}}).winners;
      for (std::int64_t points = 1; points <= 1 << 30; points *= 2) {
        const Space winner = winner_at(static_cast<double>(points), steps, copier, machine);
        // A larger size never favours fewer threads, but noise in the constants can make it seem
        // so.
        if (winners.empty() || (winners.back().first != winner && winner != Space::serial))
          winners.emplace_back(winner, points);
      }
    }
  }
  return crossovers;
}

}  // namespace wherry::cli
