// One large system from host arrays to a host x, with all set-up timed. Counters are seconds.

#include <malloc.h>

#include <cstdio>
#include <fstream>
#include <optional>

#include "../allocation_peak.hpp"
#include "../compare.hpp"
#include "runner.hpp"

namespace perf {
namespace {

using wherry::Space;

struct LargeRun {
  double seconds;
  std::int64_t iterations;
  std::string method;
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
  return {seconds, report->iterations(0), method_name(report->method())};
}

/// The script checks its own answer, and prints nothing unless it is right.
std::optional<double> cupy_seconds(int side) {
  const std::string command = "python3 '" WHERRY_CUPY_PEER "' " + std::to_string(side);
  FILE* const output = popen(command.c_str(), "r");
  if (output == nullptr) return {};
  double seconds = 0;
  const bool has_time = std::fscanf(output, "%lf", &seconds) == 1;
  return pclose(output) == 0 && has_time ? std::optional(seconds) : std::nullopt;
}

void large_grid(benchmark::State& state) {
  constexpr int side = 512;
  const Workload<double> work = convection_diffusion(side, 2);
  const LargeRun first = solve_large(state, work, fastest_space());
  state.counters["wherry_first"] = first.seconds;
  std::vector<double> times;
  while (state.KeepRunning()) {
    times.push_back(solve_large(state, work, fastest_space()).seconds);
    state.SetIterationTime(times.back());
  }
  const double wherry = state.counters["wherry"] = median(times);
  state.counters["iterations"] = static_cast<double>(first.iterations);

  Contender klu;
  const double klu_seconds = state.counters["klu"] = seconds_for([&] {
    klu = klu_factor_loop(work, 1);
    klu.run();
  });
  check(state, klu.is_right());
  state.counters["over_klu"] = klu_seconds / wherry;
  const auto cupy = fastest_space() == Space::cuda ? cupy_seconds(side) : std::nullopt;
  if (cupy) state.counters["over_cupy"] = (state.counters["cupy"] = *cupy) / wherry;
  state.SetLabel(first.method + (cupy ? "" : ", without CuPy"));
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
