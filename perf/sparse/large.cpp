// One large system from host arrays to a host x, with all set-up timed. Counters are seconds.

#include <malloc.h>

#include <fstream>
#include <optional>

#include "../allocation_peak.hpp"
#include "../compare.hpp"
#include "cupy_peer.hpp"
#include "runner.hpp"

namespace perf {
namespace {

using wherry::Space;

struct LargeRun {
  double seconds;
  std::int64_t iterations;
  std::string method;
  std::vector<double> x;
};

LargeRun solve_large(benchmark::State& state, const Workload<double>& work, Space space) {
  std::vector<double> x(work.n);
  std::optional<wherry::sparse::Report> report;
  wherry::release_cached_memory();
  const double seconds = seconds_for([&] {
    wherry::sparse::Solver<double> solver(pattern_of(work));
    report = solver.factor_solve(space, work.values, work.b, x);
  });
  check(state, report->ok() && are_solved(work, {x.data(), 1, 1}, 1, tolerance));
  return {seconds, report->iterations(0), method_name(report->method()), std::move(x)};
}

void note(benchmark::State& state, const std::string& name, const Accuracy& accuracy) {
  state.counters[name + "_residual"] = accuracy.residual;
  state.counters[name + "_backward_error"] = accuracy.backward_error;
}

/// CuPy's GMRES to a usual tolerance, and to Wherry's own residual if it gets there.
std::vector<Entrant> cupy_entrants(benchmark::State& state, const Workload<double>& work,
                                   const Cupy& cupy, double wherry_residual) {
  constexpr double slack = 1.1;  // the two residuals round differently
  const auto entrant = [&](const std::string& name, double residual) {
    return Entrant{name, [&state, &work, &cupy, name, residual] {
                     std::vector<double> x(work.n);
                     const double seconds = cupy.gmres(residual, x);
                     const Accuracy accuracy = accuracy_of(work, x);
                     note(state, name, accuracy);
                     check(state, accuracy.residual <= slack * residual);
                     return seconds;
                   }};
  };
  std::vector<Entrant> entrants{entrant("cupy", 1e-8)};
  std::vector<double> x(work.n);
  cupy.gmres(wherry_residual, x);
  const Accuracy closest = accuracy_of(work, x);
  note(state, "cupy_matched", closest);
  if (closest.residual <= slack * wherry_residual)
    entrants.push_back(entrant("cupy_matched", wherry_residual));
  return entrants;
}

void large_grid(benchmark::State& state) {
  const Workload<double> work = convection_diffusion(512, 2);
  const LargeRun first = solve_large(state, work, fastest_space());
  state.counters["wherry_first"] = first.seconds;
  state.counters["iterations"] = static_cast<double>(first.iterations);
  const Accuracy accuracy = accuracy_of(work, first.x);
  note(state, "wherry", accuracy);

  std::optional<Cupy> cupy;
  if (fastest_space() == Space::cuda) cupy.emplace(work);
  std::vector<Entrant> field;
  if (cupy && cupy->is_found()) field = cupy_entrants(state, work, *cupy, accuracy.residual);
  state.SetLabel(first.method + (field.empty() ? ", without CuPy" : ""));
  field.push_back({"wherry", [&] { return solve_large(state, work, fastest_space()).seconds; }});
  const Laps laps = race(state, field);
  const double wherry = median(laps.at("wherry"));
  for (const auto& [name, times] : laps) {
    state.counters[name] = median(times);
    if (name != "wherry") state.counters["over_" + name] = median(times) / wherry;
  }

  // What a direct method costs here. Its factors would serve further solves, so it is no like peer.
  Contender klu;
  const double klu_seconds = state.counters["klu"] = seconds_for([&] {
    klu = klu_factor_loop(work, 1);
    klu.run();
  });
  check(state, klu.is_right());
  state.counters["over_klu"] = klu_seconds / wherry;
}

/// The most memory in use since it was made, over what was in use then.
class MemoryPeaks {
 public:
  MemoryPeaks() {
    wherry::release_cached_memory();
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << 5;  // resets the peak
    host_before_ = peak_resident_bytes();
    device_.emplace("Cuda");
  }

  double host() const { return peak_resident_bytes() - host_before_; }
  static double device() { return AllocationPeak::bytes(); }

 private:
  static double peak_resident_bytes() {
    std::ifstream status("/proc/self/status");
    for (std::string word; status >> word && word != "VmHWM:";) continue;
    double kibibytes = 0;
    status >> kibibytes;
    return 1024 * kibibytes;
  }

  std::optional<AllocationPeak> device_;
  double host_before_;
};

void large_cube(benchmark::State& state, int side) {
  const Workload<double> work = convection_diffusion(side, 3);
  const auto entries = static_cast<double>(work.entries());
  while (state.KeepRunning()) {
    const MemoryPeaks peaks;
    const LargeRun run = solve_large(state, work, fastest_space());
    state.SetIterationTime(run.seconds);
    state.SetLabel(run.method);
    state.counters["wherry"] = run.seconds;
    state.counters["iterations"] = static_cast<double>(run.iterations);
    state.counters["host_bytes_per_entry"] = peaks.host() / entries;
    state.counters["device_bytes_per_entry"] = MemoryPeaks::device() / entries;
  }
}

const Suite large_suite([] {
  add("sparse/large/grid_512", 5, large_grid);
  for (const int side : {100, 216}) {
    add("sparse/large/cube_" + std::to_string(side), 1,
        [side](benchmark::State& state) { large_cube(state, side); });
  }
});

}  // namespace
}  // namespace perf
