// Batches of sparse systems beside KLU and cuDSS. Counters are µs for each system.

#include <malloc.h>
#include <unistd.h>

#include <fstream>
#include <map>
#include <numeric>

#include "../compare.hpp"
#include "runner.hpp"

namespace perf {
namespace {

using wherry::Space;
using wherry::detail::is_built_in;

/// Races the contenders and checks their answers. Returns each one's median.
std::map<std::string, double> time_each(benchmark::State& state,
                                        const std::vector<Contender>& field,
                                        int runs_per_turn = 1) {
  std::vector<Entrant> entrants;
  for (const Contender& each : field) {
    const auto runs = [&each, runs_per_turn] {
      for (int run = 0; run < runs_per_turn; ++run) each.run();
    };
    entrants.push_back({each.name, [runs] { return seconds_for(runs); }});
  }
  const Laps laps = race(state, entrants);
  std::map<std::string, double> medians;
  for (const Contender& each : field) {
    state.counters[each.name] = medians[each.name] =
        median(laps.at(each.name)) * 1e6 / static_cast<double>(each.systems * runs_per_turn);
    if (each.is_right()) continue;
    std::fprintf(stderr, "%s gave a wrong answer\n", each.name.c_str());
    check(state, false);
  }
  return medians;
}

template <class T>
void batch(benchmark::State& state, const Workload<T>& work) {
  state.SetLabel(work.name);
  const std::int64_t sample = std::clamp<std::int64_t>(1000000 / work.entries(), 1, work.batch);
  std::vector<Contender> field{klu_factor_loop(work, sample), klu_refactor_loop(work),
                               wherry_on("host", work, host_space())};
  if constexpr (wherry::detail::config::has_cudss) {
    field.push_back(cudss_batch(work, Home::device));
    field.push_back(cudss_batch(work, Home::pinned_host));
  }
  if (is_built_in(Space::cuda)) {
    field.push_back(wherry_on("cuda_from_host", work, Space::cuda, true));
    field.push_back(wherry_on("cuda", work, Space::cuda));
  }
  auto times = time_each(state, field);
  state.counters["host_speedup"] = times["klu_refactor"] / times["host"];
  if (!is_built_in(Space::cuda)) return;
  const auto klu_or = [&](const char* cudss) {
    const double klu = std::min(times["klu_factor"], times["klu_refactor"]);
    return times.count(cudss) > 0 ? std::min(klu, times[cudss]) : klu;
  };
  state.counters["cuda_speedup"] = klu_or("cudss") / times["cuda"];
  const double peer_from_host = klu_or("cudss_from_host");
  state.counters["cuda_from_host_speedup"] = peer_from_host / times["cuda_from_host"];
  state.counters["from_host_speedup"] =
      peer_from_host / std::min(times["host"], times["cuda_from_host"]);
}

template <class T>
void single(benchmark::State& state, const Workload<T>& work) {
  state.SetLabel(work.name);
  auto times =
      time_each(state, {klu_factor_loop(work, 1), wherry_on("host", work, host_space())}, 20);
  state.counters["ratio"] = times["host"] / times["klu_factor"];
}

/// Each row and column is scaled by a power of two from 2⁻⁴⁰ to 2⁴⁰, and the rows are shuffled.
template <class T>
void units(benchmark::State& state, const Workload<T>& work) {
  state.SetLabel(work.name);
  const auto unit = [](int key) {
    return std::ldexp(1.0, static_cast<int>(scatter(key) * 81) - 40);
  };
  std::vector<int> place(work.n);
  std::iota(place.begin(), place.end(), 0);
  std::sort(place.begin(), place.end(), [](int i, int j) { return scatter(~i) < scatter(~j); });
  Workload<T> other = work;
  for (int j = 0; j < work.n; ++j) {
    for (int r = 0; r < work.rhs; ++r)
      other.b[place[j] * work.rhs + r] = work.b[j * work.rhs + r] * unit(2 * j);
    for (int e = work.starts[j]; e < work.starts[j + 1]; ++e) {
      other.rows[e] = place[work.rows[e]];
      const double scale = unit(2 * work.rows[e]) * unit(2 * j + 1);
      for (std::int64_t k = 0; k < work.batch; ++k) other.values[k * work.entries() + e] *= scale;
    }
  }
  auto times = time_each(state, {wherry_on("natural", work, fastest_space()),
                                 wherry_on("disguised", other, fastest_space())});
  state.counters["ratio"] = times["disguised"] / times["natural"];
}

/// On borrowed host data, after five calls.
template <class T>
void automatic(benchmark::State& state, const Workload<T>& work) {
  state.SetLabel(work.name);
  std::vector<Contender> field{wherry_on("automatic", work, Space::automatic, true)};
  for (int call = 0; call < 4; ++call) field[0].run();  // the race's warm-up is the fifth
  for (const Space space : wherry::available_spaces()) {
    if (space != Space::emulated) field.push_back(wherry_on(space_name(space), work, space, true));
  }
  auto times = time_each(state, field);
  double best = HUGE_VAL;
  for (std::size_t i = 1; i < field.size(); ++i) best = std::min(best, times[field[i].name]);
  state.counters["ratio"] = times["automatic"] / best;
}

/// A tenth of the entries swing from 1e-6 to 1e6 times their size. Each has a phase of its own in
/// each system, and the 50 steps make two cycles.
void newton(benchmark::State& state) {
  Workload<double> work = perturbed("add20", 2048);
  state.SetLabel(work.name);
  const std::vector<double> base = work.values;
  std::int64_t klu_repivoted = 0;
  const Contender klu = klu_repivoting_loop(work, klu_repivoted);
  Runner<double> runner(work, fastest_space());
  klu.run();
  static_cast<void>(runner.run());
  klu_repivoted = 0;

  std::map<std::string, double> sums;
  bool is_right = true;
  for (int step = 0; state.KeepRunning(); ++step) {
    const std::int64_t entries = work.entries();
    wherry::parallel_for(
        Kokkos::DefaultHostExecutionSpace{}, "swing", entries, [&](std::int64_t e) {
          for (std::int64_t k = 0; k < work.batch && scatter(~e) < 0.1; ++k) {
            const double turns = scatter(~(entries * (k + 1) + e)) + step / 25.0;
            work.values[k * entries + e] =
                base[k * entries + e] * std::pow(10.0, 6 * std::sin(2 * M_PI * turns));
          }
        });
    runner.take_values();
    sums["klu"] += 1e6 * seconds_for(klu.run);
    const wherry::sparse::Report* report = nullptr;
    const double seconds = seconds_for([&] { report = &runner.run(); });
    state.SetIterationTime(seconds);
    sums["wherry"] += 1e6 * seconds;
    sums["refined"] += static_cast<double>(report->refined());
    sums["repivoted"] += static_cast<double>(report->repivoted());
    sums["ill"] += static_cast<double>(report->count(wherry::sparse::Status::ill_conditioned));
    is_right = is_right && runner.is_right() && klu.is_right();
  }
  sums["klu_repivoted"] = static_cast<double>(klu_repivoted);
  for (const auto& [name, sum] : sums)
    state.counters[name] = sum / static_cast<double>(work.batch * state.iterations());
  state.counters["speedup"] = sums["klu"] / sums["wherry"];
  check(state, is_right);
}

double resident_bytes() {
  wherry::release_cached_memory();
  malloc_trim(0);
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

/// The analysis is all up to the first system's factors. The memory is that of a solver which holds
/// the whole batch's factors on the host.
std::map<std::string, double> costs(benchmark::State& state, const Workload<Complex>& work) {
  std::vector<double> analyses(5);
  for (double& seconds : analyses) {
    seconds = seconds_for([&] {
      wherry::sparse::Solver<Complex> solver(pattern_of(work));
      check(state,
            solver.factor(Space::serial, wherry::in(work.values.data(), work.entries())).ok());
    });
  }
  const double before = resident_bytes();
  wherry::sparse::Solver<Complex> solver(pattern_of(work));
  check(
      state,
      solver.factor(host_space(), wherry::in(work.values.data(), work.batch, work.entries())).ok());
  return {{"analysis", median(analyses)}, {"memory", resident_bytes() - before}};
}

/// Counters are the larger workload's cost over the smaller's.
void scaling(benchmark::State& state, const Workload<Complex>& small,
             const Workload<Complex>& large) {
  auto times = time_each(
      state,
      {wherry_on("small_host", small, host_space()), wherry_on("large_host", large, host_space()),
       wherry_on("small", small, fastest_space()), wherry_on("large", large, fastest_space())});
  const double more_systems = static_cast<double>(large.batch) / static_cast<double>(small.batch);
  state.counters["time"] = more_systems * times["large"] / times["small"];
  state.counters["host_time"] = more_systems * times["large_host"] / times["small_host"];
  auto of_small = costs(state, small);
  for (const auto& [name, cost] : costs(state, large)) state.counters[name] = cost / of_small[name];
}

const Suite suite([] {
  using State = benchmark::State;
  for (const auto& [stages, systems] : {std::pair(10, 100000), {1000, 1000}}) {
    const std::string name = "mzi_" + std::to_string(stages);
    add("sparse/batch/" + name, 7,
        [s = stages, k = systems](State& state) { batch(state, mzi_chain(s, k)); });
    add("sparse/single/" + name, 15,
        [s = stages](State& state) { single(state, mzi_chain(s, 1)); });
  }
  for (const auto& [name, systems] : {std::pair<std::string, int>("gri30_0", 32768),
                                      {"isooctane_0", 16384},
                                      {"1138_bus", 8192},
                                      {"add20", 2048}}) {
    add("sparse/batch/" + name, 7,
        [m = name, k = systems](State& state) { batch(state, perturbed(m, k)); });
    add("sparse/single/" + name, 15, [m = name](State& state) { single(state, perturbed(m, 1)); });
  }
  add("sparse/batch/add20_x16", 31, [](State& state) { batch(state, perturbed("add20", 16)); });
  for (const char* name : {"gri30_0", "isooctane_0", "add20"}) {
    for (const int systems : {1, 16, 256, 4096}) {
      add(std::string("sparse/automatic/") + name + '/' + std::to_string(systems), 7,
          [=](State& state) { automatic(state, perturbed(name, systems)); });
    }
  }
  add("sparse/units/mzi_10", 7, [](State& state) { units(state, mzi_chain(10, 20000)); });
  for (const char* name : {"gri30_0", "isooctane_0", "1138_bus", "add20"}) {
    add(std::string("sparse/units/") + name, 7,
        [=](State& state) { units(state, perturbed(name, 2048)); });
  }
  add("sparse/newton", 50, newton);
  add("sparse/scaling/batch", 7,
      [](State& state) { scaling(state, mzi_chain(10, 20000), mzi_chain(10, 200000)); });
  add("sparse/scaling/stages", 7,
      [](State& state) { scaling(state, mzi_chain(100, 1000), mzi_chain(1000, 1000)); });
});

}  // namespace
}  // namespace perf
