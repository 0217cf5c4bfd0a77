// Large systems, with all set-up timed. Counters are seconds.

#include <malloc.h>

#include <fstream>
#include <optional>

#include "../allocation_peak.hpp"
#include "../compare.hpp"
#include "cupy_peer.hpp"
#include "meshes.hpp"
#include "runner.hpp"
#include "transfer/pool.hpp"

namespace perf {
namespace {

using wherry::Space;

using wherry::sparse::Pattern;
using wherry::sparse::Report;
using wherry::sparse::Solver;

struct Large {
  explicit Large(Workload<double> given) : work(std::move(given)), rows(work, work.batch) {}

  bool is_solved_by(const std::vector<double>& x, double within = tolerance) const {
    return are_solved(work, {x.data(), 1, 1}, work.batch, within);
  }

  Workload<double> work;
  ByRows<double> rows;
};

struct LargeRun {
  double seconds;
  std::int64_t iterations;
  std::string method;
  std::vector<double> x;
};

/// From host arrays to a host x.
LargeRun solve_one(benchmark::State& state, const Large& large, bool is_by_columns = false) {
  const auto& [work, rows] = large;
  std::vector<double> x(work.n);
  std::optional<Solver<double>> solver;
  std::optional<Report> report;
  // As for the peers, the GPU's memory is new each time, and the pinned memory for copies is not.
  wherry::detail::pool(wherry::detail::side_of(fastest_space())).free_idle_blocks();
  const double seconds = seconds_for([&, &work = work, &rows = rows] {
    solver.emplace(is_by_columns ? pattern_of(work)
                                 : Pattern::from_csr(work.n, rows.starts, rows.columns));
    report =
        solver->factor_solve(fastest_space(), is_by_columns ? work.values : rows.values, work.b, x);
  });
  check(state, report->ok() && large.is_solved_by(x));
  return {seconds, report->iterations(0), method_name(report->method()), std::move(x)};
}

/// A call for each system, with all data on the space already.
LargeRun solve_in_turn(benchmark::State& state, const Large& large) {
  const Workload<double>& work = large.work;
  const wherry::Array<double**> values(
      "values", wherry::in(large.rows.values.data(), work.batch, work.entries()));
  const wherry::Array<double*> b("b", work.b);
  const wherry::Array<double**> x("x", work.batch, work.n);
  for (const auto* each : {&values, &x}) each->prefetch(fastest_space());
  b.prefetch(fastest_space());
  wherry::fence();
  LargeRun run{};
  std::optional<Solver<double>> solver;
  run.seconds = seconds_for([&] {
    solver.emplace(Pattern::from_csr(work.n, large.rows.starts, large.rows.columns));
    for (std::int64_t k = 0; k < work.batch; ++k) {
      const Report report =
          solver->factor_solve(fastest_space(), wherry::subview(values, k, Kokkos::ALL), b,
                               wherry::subview(x, k, Kokkos::ALL));
      check(state, report.ok());
      run.iterations += report.iterations(0);
      run.method = method_name(report.method());
    }
  });
  const auto found = x.get();
  run.x.assign(found.data(), found.data() + found.size());
  check(state, large.is_solved_by(run.x));
  return run;
}

/// Each of CuPy's methods that reaches Wherry's residual. They trust their recurrences, which can
/// drift far off, so each may first aim lower.
void add_cupy(benchmark::State& state, const Large& large, const Cupy& cupy, double residual,
              std::vector<Entrant>& field) {
  for (int method = 0; method < static_cast<int>(std::size(Cupy::methods)); ++method) {
    const std::string name = std::string("cupy_") + Cupy::methods[method];
    const auto run = [&state, &large, &cupy, method, name](double aim) {
      std::vector<double> x(large.work.n);
      const double seconds = cupy.solve(method, aim, x);
      state.counters[name + "_residual"] = accuracy_of(large.work, x).residual;
      return seconds;
    };
    const auto is_close = [&state, name, residual] {
      return state.counters[name + "_residual"] <= 1.1 * residual;  // they round differently
    };
    for (const double aim : {residual, residual / 4}) {
      run(aim);
      if (!is_close()) continue;
      field.push_back({name, [&state, run, is_close, aim] {
                         const double seconds = run(aim);
                         check(state, is_close());
                         return seconds;
                       }});
      break;
    }
  }
}

/// With the fewest steps of refinement that meet Wherry's tolerance.
void add_cudss([[maybe_unused]] benchmark::State& state, [[maybe_unused]] const Large& large,
               [[maybe_unused]] bool is_symmetric, [[maybe_unused]] std::vector<Entrant>& field) {
  if constexpr (wherry::detail::config::has_cudss) {
    std::vector<double> x(large.work.batch * large.work.n);
    int steps = 0;
    for (; steps < 3; ++steps) {
      cudss_one_by_one(large.work, large.rows, steps, is_symmetric, x);
      if (large.is_solved_by(x)) break;
    }
    const std::string name = is_symmetric ? "cudss_symmetric" : "cudss";
    state.counters[name + "_refinements"] = steps;
    field.push_back({name, [&state, &large, steps, is_symmetric, x]() mutable {
                       x.assign(x.size(), 0);
                       const double seconds =
                           cudss_one_by_one(large.work, large.rows, steps, is_symmetric, x);
                       check(state, large.is_solved_by(x, peer_tolerance));
                       return seconds;
                     }});
  }
}

/// What a careful user knows, and so which peers suit.
enum class Matrix { easy_to_iterate, general, symmetric_indefinite };

void race_large(benchmark::State& state, const Large& large, Matrix matrix) {
  const bool is_lone = large.work.batch == 1;
  const auto solve = [&] {
    return is_lone ? solve_one(state, large) : solve_in_turn(state, large);
  };
  wherry::release_cached_memory();
  const LargeRun first = solve();
  const double residual = accuracy_of(large.work, first.x).residual;
  state.SetLabel(first.method);
  state.counters["wherry_first"] = first.seconds;
  state.counters["iterations"] = static_cast<double>(first.iterations);
  state.counters["wherry_residual"] = residual;

  std::vector<Entrant> field{{"wherry", [&] { return solve().seconds; }}};
  std::optional<Cupy> cupy;
  if (matrix == Matrix::easy_to_iterate) {
    field.push_back({"wherry_by_columns", [&] { return solve_one(state, large, true).seconds; }});
    if (fastest_space() == Space::cuda) cupy.emplace(large.work, large.rows);
    if (cupy && cupy->is_found()) add_cupy(state, large, *cupy, residual, field);
  }
  add_cudss(state, large, false, field);
  if (matrix == Matrix::symmetric_indefinite) add_cudss(state, large, true, field);
  const Laps laps = race(state, field);
  for (const auto& [name, times] : laps) {
    state.counters[name] = median(times);
    if (name.rfind("wherry", 0) != 0)
      state.counters["over_" + name] = median(times) / median(laps.at("wherry"));
  }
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

void large_memory(benchmark::State& state) {
  const Large large(convection_diffusion(216, 3));
  const auto entries = static_cast<double>(large.work.entries());
  while (state.KeepRunning()) {
    const MemoryPeaks peaks;
    const LargeRun run = solve_one(state, large);
    state.SetIterationTime(run.seconds);
    state.SetLabel(run.method);
    state.counters["wherry"] = run.seconds;
    state.counters["iterations"] = static_cast<double>(run.iterations);
    state.counters["host_bytes_per_entry"] = peaks.host() / entries;
    state.counters["device_bytes_per_entry"] = MemoryPeaks::device() / entries;
  }
}

const Suite large_suite([] {
  const auto add_race = [](const char* name, int rounds, Matrix matrix, auto make) {
    add(std::string("sparse/large/") + name, rounds,
        [matrix, make](benchmark::State& state) { race_large(state, Large(make()), matrix); });
  };
  add_race("grid_512", 5, Matrix::easy_to_iterate, [] { return convection_diffusion(512, 2); });
  add_race("cube_100", 3, Matrix::easy_to_iterate, [] { return convection_diffusion(100, 3); });
  add("sparse/large/cube_216", 1, large_memory);
  if (!wherry::detail::config::has_cudss) return;  // these would take a host minutes
  add_race("grid_512_x100", 3, Matrix::general,
           [] { return drifting(convection_diffusion(512, 2), 100); });
  add_race("stokes", 5, Matrix::symmetric_indefinite, [] { return stokes(105); });
  add_race("helmholtz", 5, Matrix::symmetric_indefinite, [] { return helmholtz(316); });
});

}  // namespace
}  // namespace perf
