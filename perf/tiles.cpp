// The host time of a launch on one of 4,096 tiles of an Array. Its peer is the same on one of 16.

#include <numeric>
#include <random>

#include "launches.hpp"

namespace perf {
namespace {

struct Bump {
  wherry::InOut<double**> tile;
  KOKKOS_FUNCTION void operator()(std::int64_t /*i*/) const { tile(0, 0) += 1; }
};

/// What sets neighbouring tiles apart, and so has to be tracked for each.
enum class Sweep {
  in_order,   // nothing
  shuffled,   // the order is random, and two labels take turns from sweep to sweep
  red_black,  // a label for each colour of a checkerboard
  two_sides,  // the host owns the black tiles, so there is no launch on those
};

double seconds_per_tile(benchmark::State& state, wherry::Space space, Sweep sweep, int across) {
  constexpr int side = 8;
  constexpr int launches = 16'384;
  const wherry::Array<double**> whole("whole", across * side, across * side);
  const auto tile_at = [&](int number) {
    const auto span = [](int at) { return std::pair(at * side, (at + 1) * side); };
    return wherry::subview(whole, span(number / across), span(number % across));
  };
  const auto is_black = [&](int number) { return (number / across + number % across) % 2 == 1; };
  std::vector<int> numbers(static_cast<std::size_t>(across) * across);
  std::iota(numbers.begin(), numbers.end(), 0);
  if (sweep == Sweep::shuffled) std::shuffle(numbers.begin(), numbers.end(), std::mt19937(across));

  std::vector<std::pair<Bump, bool>> tiles;
  for (const int number : numbers) {
    if (sweep == Sweep::two_sides && is_black(number)) {
      tile_at(number).host_write()(0, 0) = 1;
    } else {
      tiles.emplace_back(Bump{tile_at(number)}, sweep == Sweep::red_black && is_black(number));
    }
  }
  std::size_t turn = 0;
  const auto launch_next = [&] {
    const auto& [bump, has_own_label] = tiles[turn % tiles.size()];
    const bool is_odd_sweep = sweep == Sweep::shuffled && turn / tiles.size() % 2 == 1;
    wherry::parallel_for(space, has_own_label || is_odd_sweep ? "black" : "red", 1, bump);
    ++turn;
  };
  while (turn < tiles.size()) launch_next();  // the data moves

  double seconds = 0;
  constexpr int batches = launches / batch;
  for (int i = 0; i < batches; ++i) seconds += seconds_per_launch(launch_next);
  const auto values = whole.get();
  check(state, std::accumulate(values.data(), values.data() + values.size(), 0.0) ==
                   static_cast<double>(turn + numbers.size() - tiles.size()));
  return seconds / batches;
}

const Suite suite([] {
  for (const wherry::Space space : {wherry::Space::serial, device_space()}) {
    for (const auto& [name, sweep] : {std::pair{"in_order", Sweep::in_order},
                                      {"shuffled", Sweep::shuffled},
                                      {"red_black", Sweep::red_black},
                                      {"two_sides", Sweep::two_sides}}) {
      if (!wherry::detail::is_built_in(space)) continue;
      add(std::string("tiles_") + name + "/" + wherry::space_name(space), 5,
          [space, sweep = sweep](auto& state) {
            compare(
                state, [&] { return seconds_per_tile(state, space, sweep, 4); },
                [&] { return seconds_per_tile(state, space, sweep, 64); });
          });
    }
  }
});

}  // namespace
}  // namespace perf
