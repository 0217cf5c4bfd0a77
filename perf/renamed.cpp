// The plain Kokkos examples after the rename alone, against themselves, and host loops over a View.

#include <cmath>
#include <renamed/heat.hpp>
#include <renamed/md.hpp>

#include "../examples/heat/before.hpp"
#include "../examples/md/before.hpp"
#include "compare.hpp"
#include "melting.hpp"

namespace perf {
namespace {

namespace kk = wherry::kokkos;

/// Gives the bytes that one run moves. Kokkos's own are those that the program's text copies.
template <class Run>
void count_bytes(benchmark::State& state, double by_kokkos, const Run& run) {
  wherry::reset_transfers();
  run();
  const wherry::Transfers moved = wherry::transfers();
  state.counters["bytes"] = static_cast<double>(moved.to_device_bytes + moved.to_host_bytes);
  state.counters["peer_bytes"] = wherry::detail::has_device ? by_kokkos : 0;
}

void renamed_heat(benchmark::State& state, int n) {
  constexpr int steps = wherry::detail::has_device ? 1000 : 50;
  double expected = 0;
  double found = 0;
  const auto ours = [&] { found = heat::renamed::solve(n, steps); };
  compare(
      state, [&] { return seconds_for([&] { expected = heat::before::solve(n, steps); }); },
      [&] { return seconds_for(ours); });
  count_bytes(state, 2.0 * n * n * sizeof(double), ours);
  check(state, found > 1 && std::abs(found - expected) < 1e-10);
}

void renamed_melt(benchmark::State& state, int units) {
  const md::Crystal start = md::crystal(units);
  md::before::Simulation<> plain(start);
  md::renamed::Simulation<> renamed(start);
  compare_melts(state, plain, renamed);
  count_bytes(state, static_cast<double>(start.positions.size() * sizeof(md::Vector)),
              [&] { next_output(renamed); });
}

template <class View>
[[gnu::noinline]] void host_fill(const View& x, const View& /*y*/, const View& /*z*/) {
  for (int i = 0; i < x.extent_int(0); ++i) x(i) = 2.0 * i + 1;
}
template <class View>
[[gnu::noinline]] void host_sum(const View& x, const View& y, const View& /*z*/) {
  double sum = 1;
  for (int i = 0; i < y.extent_int(0); ++i) sum += y(i);
  x(0) = sum;
}
template <class View>
[[gnu::noinline]] void host_triad(const View& x, const View& y, const View& z) {
  for (int i = 0; i < x.extent_int(0); ++i) x(i) = y(i) + 3 * z(i);
}

using Plain = Kokkos::View<double*, Kokkos::HostSpace>;
using Renamed = kk::View<double*, kk::HostSpace>;
template <class View>
using HostLoop = void (*)(const View&, const View&, const View&);

void host_loop(benchmark::State& state, int n, HostLoop<Plain> peer, HostLoop<Renamed> ours) {
  const Plain plain[] = {Plain("x", n), Plain("y", n), Plain("z", n)};
  const Renamed renamed[] = {Renamed("x", n), Renamed("y", n), Renamed("z", n)};
  for (int i = 0; i < n; ++i) plain[1](i) = plain[2](i) = renamed[1](i) = renamed[2](i) = i % 7;
  const auto timed = [n](auto loop, const auto& views) {
    return seconds_for([&] {
      for (int done = 0; done < 1 << 22; done += n) loop(views[0], views[1], views[2]);
    });
  };
  compare(
      state, [&] { return timed(peer, plain); }, [&] { return timed(ours, renamed); });
  check(state, agree(plain[0], Plain(renamed[0])));
}

const Suite suite([] {
  for (const int n : {256, 1024, 2048})
    add("renamed/heat/" + std::to_string(n), 15, [=](auto& state) { renamed_heat(state, n); });
  for (const int units : {10, 20, 40}) {
    if (units > 10 && !wherry::detail::has_device) break;
    add("renamed/lennard_jones/" + std::to_string(4 * units * units * units), 15,
        [=](auto& state) { renamed_melt(state, units); });
  }
  for (const int n : {1 << 12, 1 << 22}) {
    const auto add_loop = [n](const std::string& name, HostLoop<Plain> peer,
                              HostLoop<Renamed> ours) {
      add("renamed/host_" + name + "/" + std::to_string(n), 31,
          [=](auto& state) { host_loop(state, n, peer, ours); });
    };
    add_loop("fill", host_fill<Plain>, host_fill<Renamed>);
    add_loop("sum", host_sum<Plain>, host_sum<Renamed>);
    add_loop("triad", host_triad<Plain>, host_triad<Renamed>);
  }
});

}  // namespace
}  // namespace perf
