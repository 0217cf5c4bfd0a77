#include "choice.hpp"

#include <algorithm>
#include <cmath>
#include <wherry/config.hpp>

#include "call/call.hpp"

// Costs need only be right to a small factor: where they are close, either method will do. Those of
// a device are an H100's.

namespace wherry::detail::sparse {
namespace {

constexpr double trivial_flops = 2e8;
constexpr double flops_of_a_cheap_plan = 4e6;
constexpr double work_of_a_trivial_plan = 3e5;  // a few milliseconds

bool fits(const Problem& problem, double fill) {
  // A value and an index for each element, and KLU's own margin.
  const double bytes = fill * (is_complex(problem.scalar) ? 24 : 16) * 1.2;
  return bytes <= static_cast<double>(factor_memory(problem, Side::host));
}

bool sweeps(const Attempt& attempt) {
  return attempt.preconditioner == Preconditioner::gauss_seidel ||
         attempt.preconditioner == Preconditioner::ilu;
}

/// A direct solve is the surer one, so iteration has to promise twice the speed.
bool prefers_iteration(const Problem& problem, const Workload& work) {
  if (!fits(problem, problem.estimate().fill)) return true;
  const Estimate& estimate = problem.estimate();
  if (problem.has_shuffled_rows) return false;
  const bool fills_in = estimate.fill > 4 * static_cast<double>(problem.structure->entries());
  const double dearest =
      iteration_cost(problem, work.space, {Method::gmres, Preconditioner::gauss_seidel});
  return estimate.flops > trivial_flops && fills_in &&
         klu_cost(problem, work) >
             2 * likely_iterations(problem) * dearest * static_cast<double>(work.solves);
}

/// Earlier calls like this one count towards the analysis, which is made only once.
bool prefers_cudss(const Problem& problem, const Workload& work) {
  if (!may_use_cudss(problem, work.space)) return false;
  const auto matrices = static_cast<double>(std::max<std::int64_t>(work.matrices, 1));
  const double calls = 1 + static_cast<double>(work.earlier_matrices) / matrices;
  const auto solves = static_cast<double>(work.solves);
  // Only one matrix keeps its factors.
  const double factored = matrices + (work.keeps_factors && matrices > 1 ? solves : 0);
  return cudss_costs(problem).of(calls * factored, calls * solves) <
         calls * klu_cost(problem, work);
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

double klu_cost(const Problem& problem, const Workload& work) {
  const auto at_once =
      static_cast<double>(std::clamp<std::int64_t>(work.matrices, 1, host_threads_for(work.space)));
  return (problem.estimate().flops * static_cast<double>(work.matrices) +
          8 * problem.estimate().fill * static_cast<double>(work.solves)) /
         at_once;
}

double iteration_cost(const Problem& problem, Space space, const Attempt& attempt) {
  const bool is_cg = attempt.method == Method::cg;
  const bool is_gmres = attempt.method == Method::gmres;
  const double on_one_core =
      static_cast<double>(problem.structure->entries()) * ((is_cg      ? 2.4
                                                            : is_gmres ? 9.6
                                                                       : 4.8) +
                                                           (sweeps(attempt) ? 6.4 : 0));
  if (space != device_space) return on_one_core / std::max(1, host_threads_for(space) / 2);
  // A sweep starts a kernel for each colour, or for each level of a triangle.
  const double sweep =
      attempt.preconditioner == Preconditioner::ilu ? 4 * std::sqrt(problem.structure->n) : 40;
  const double launches = (is_cg ? 3 : is_gmres ? 12 : 5) + (sweeps(attempt) ? sweep : 0);
  return on_one_core / 250 + 4e3 * launches;
}

double setup_cost(const Problem& problem, Space space, const Attempt& attempt) {
  // The host needs only as long as for a few dozen iterations.
  if (space != device_space || !sweeps(attempt)) return 0;
  return static_cast<double>(problem.structure->entries()) *
         (attempt.preconditioner == Preconditioner::ilu ? 300 : 20);
}

CudssCosts cudss_costs(const Problem& problem) {
  const auto entries = static_cast<double>(problem.structure->entries());
  const Estimate& estimate = problem.estimate();
  return {1e7 + entries * (300 + 1000.0 / host_threads_for(device_space)),
          1e6 + 5 * entries + estimate.flops / 4e4, 5e5 + entries + estimate.fill / 100};
}

std::int64_t factor_memory(const Problem& problem, Side side) {
  return problem.options.factor_memory.value_or(
      (side == Side::host ? pool(side).room() : backend(side).capacity()) / 2);
}

bool may_use_cudss(const Problem& problem, Space space) {
  if (!config::has_cudss || space != device_space || !problem.can_iterate()) return false;
  const Method wanted = problem.options.method;
  if (wanted != Method::automatic && wanted != Method::direct) return wanted == Method::cudss;
  // Its ordering leaves half of KLU's fill at best, and its analysis then tells the rest.
  return problem.estimate().fill * (is_complex(problem.scalar) ? 8 : 4) <=
         static_cast<double>(factor_memory(problem, Side::device));
}

Method likely_method(const Problem& problem, const Workload& work) {
  const Method wanted = problem.options.method;
  if (wanted == Method::batched || wanted == Method::klu || wanted == Method::cudss) return wanted;
  if (always_iterates(wanted)) return Method::iterative;
  if (problem.structure->n == 0) return Method::batched;
  if (wanted == Method::automatic && problem.can_iterate() && prefers_iteration(problem, work))
    return Method::iterative;
  if (problem.can_batch() && plan_pays(problem, work)) return Method::batched;
  return prefers_cudss(problem, work) ? Method::cudss : Method::klu;
}

Method choose_method(Problem& problem, const Workload& work) {
  Method method = likely_method(problem, work);
  while (!is_iterated(method) && problem.refine_estimate()) method = likely_method(problem, work);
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
