// These figures describe the solver's kernels, not a machine. They place the first call, and
// timings take over from there.

#include <algorithm>
#include <wherry/space/detail/queue.hpp>

#include "choice.hpp"

namespace wherry::detail::sparse {
namespace {

/// The batched kernel waits on barriers and dependent loads, where the probe only computes.
constexpr double device_lanes = 8;
constexpr double device_yield = 1.0 / 25;

/// KLU has no vectors, and follows an index for each operation.
constexpr double klu_slowness = 4;

constexpr double launches_per_iteration = 4;

}  // namespace

std::uintptr_t identity_of(const Problem& problem, const Workload& work, std::int64_t members) {
  const Options& options = problem.options;
  std::uintptr_t identity = 0;
  for (const std::int64_t part :
       {problem.structure->n, problem.structure->entries(),
        work.solves / std::max<std::int64_t>(members, 1), static_cast<std::int64_t>(problem.scalar),
        static_cast<std::int64_t>(options.method),
        static_cast<std::int64_t>(options.preconditioner)}) {
    identity = identity * 1'000'003 + static_cast<std::uintptr_t>(part);
  }
  return identity;
}

bool describe_load(const Problem& problem, const Workload& work, Method method, Load& load) {
  const bool is_device = side_of(work.space) == Side::device;
  const auto n = static_cast<double>(problem.structure->n);
  const auto entries = static_cast<double>(problem.structure->entries());
  const auto matrices = static_cast<double>(work.matrices);
  const auto solves = static_cast<double>(work.solves);
  const double parts = is_complex(problem.scalar) ? 2 : 1;
  if (method == Method::iterative) {
    // Two products with the matrix and a dozen passes over vectors, all in double.
    const double iterations = std::max(solves, 1.0) * likely_iterations(problem);
    load = {n, iterations * 8 * parts * (3 * entries + 12 * n), 0,
            iterations * launches_per_iteration};
    return true;
  }
  if (method == Method::cudss) {
    constexpr double cost_of_a_launch = 4e3;
    const CudssCosts costs = cudss_costs(problem);
    const double repaid = work.earlier_matrices > 0 ? costs.analysis : 0;
    load = {n, 8 * parts * matrices * entries, 0,
            (costs.of(matrices, solves) - repaid) / cost_of_a_launch};
    return is_device;
  }
  const Estimate& estimate = problem.estimate();
  const double flops =
      matrices * (estimate.flops + 4 * estimate.fill) + solves * 4 * (estimate.fill + entries);
  load.steps = flops * parts * parts / flops_per_step / std::max(load.points, 1.0);
  load.bytes = (matrices * entries + 2 * solves * n) * parts *
               static_cast<double>(real_size(problem.scalar));
  if (method == Method::klu) load.steps *= klu_slowness;
  if (is_device) {
    load.launches = 4;
    load.lanes = device_lanes;
    load.yield = device_yield;
  }
  return !is_device || method != Method::klu;
}

}  // namespace wherry::detail::sparse
