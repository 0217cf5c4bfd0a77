#include "choice.hpp"

#include <algorithm>
#include <cmath>

#include "call/call.hpp"

// Costs are counted in KLU's flops. They need only be right to a small factor: where they are
// close, either method will do.

namespace wherry::detail::sparse {
namespace {

constexpr double trivial_flops = 2e8;
constexpr double flops_of_a_cheap_plan = 4e6;
constexpr double work_of_a_trivial_plan = 3e5;  // a few milliseconds

bool fits(const Problem& problem, double fill) {
  // A value and an index for each element, and KLU's own margin.
  const double bytes = fill * (is_complex(problem.scalar) ? 24 : 16) * 1.2;
  return bytes <=
         static_cast<double>(problem.options.factor_memory.value_or(pool(Side::host).room() / 2));
}

double direct_cost(const Estimate& estimate, const Workload& work) {
  const auto at_once =
      static_cast<double>(std::clamp<std::int64_t>(work.matrices, 1, host_threads_for(work.space)));
  return (estimate.flops * static_cast<double>(work.matrices) +
          8 * estimate.fill * static_cast<double>(work.solves)) /
         at_once;
}

/// Of the dearest kind: GMRES with a sweep over the matrix.
double iteration_cost(const Problem& problem, Space space) {
  const double on_one_core = 16 * static_cast<double>(problem.structure->entries());
  return space == device_space ? on_one_core / 200 + 4e5
                               : on_one_core / std::max(1, host_threads_for(space) / 2);
}

/// A direct solve is the surer one, so iteration has to promise twice the speed.
bool prefers_iteration(const Problem& problem, const Workload& work) {
  if (!fits(problem, problem.estimate().fill)) return true;
  const Estimate& estimate = problem.estimate();
  if (problem.has_shuffled_rows) return false;
  const bool fills_in = estimate.fill > 4 * static_cast<double>(problem.structure->entries());
  return estimate.flops > trivial_flops && fills_in &&
         iterations_worth_factors(problem, work) >
             2 * likely_iterations(problem) * static_cast<double>(work.solves);
}

/// A plan takes as long to make as dozens of factorisations, and speeds a lone system up little.
bool plan_pays(const Problem& problem, const Workload& work) {
  const Estimate& estimate = problem.estimate();
  if (work.has_plan || estimate.flops + 20 * estimate.fill <= work_of_a_trivial_plan) return true;
  const bool may_be_reused = work.keeps_factors || work.earlier_matrices + work.matrices > 1;
  if (may_be_reused && estimate.flops <= flops_of_a_cheap_plan) return true;
  return work.matrices > 1 &&
         work.earlier_matrices + work.matrices >= std::int64_t{32} * host_threads_for(work.space);
}

}  // namespace

double likely_iterations(const Problem& problem) {
  // On a mesh, the work is that of a dense separator, and the iterations go with the distance
  // across, which is the unknowns over the separator's. With no estimate, the mesh is a square.
  const auto n = static_cast<double>(problem.structure->n);
  const double flops = problem.estimate().flops;
  const double separator = flops > 0 ? std::cbrt(flops / 20) : std::sqrt(n + 1);
  return std::clamp(2 * n / separator, 50.0, 10000.0);
}

double iterations_worth_factors(const Problem& problem, const Workload& work) {
  return direct_cost(problem.estimate(), work) / iteration_cost(problem, work.space);
}

Method likely_method(const Problem& problem, const Workload& work) {
  const Method wanted = problem.options.method;
  if (wanted == Method::batched || wanted == Method::klu) return wanted;
  if (always_iterates(wanted)) return Method::iterative;
  if (problem.structure->n == 0) return Method::batched;
  if (wanted == Method::automatic && problem.can_iterate() && prefers_iteration(problem, work))
    return Method::iterative;
  return problem.can_batch() && plan_pays(problem, work) ? Method::batched : Method::klu;
}

Method choose_method(Problem& problem, const Workload& work) {
  Method method = likely_method(problem, work);
  while (method != Method::iterative && problem.refine_estimate())
    method = likely_method(problem, work);
  return method;
}

bool factors_fit(Problem& problem) {
  // This is the last resort, so a guess must not rule it out. A part that is too large does.
  while (fits(problem, problem.fill_seen())) {
    if (!problem.refine_estimate()) return true;
  }
  return false;
}

}  // namespace wherry::detail::sparse
