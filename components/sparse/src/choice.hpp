#pragma once

// Which method a call uses.

#include <wherry/launch/detail/kernel_facts.hpp>
#include <wherry/space/detail/queue.hpp>

#include "pattern/problem.hpp"

namespace wherry::detail::sparse {

/// What a call has to do, and where.
struct Workload {
  std::int64_t matrices = 0;
  std::int64_t solves = 0;  // over all matrices
  std::int64_t earlier_matrices = 0;
  bool has_plan = false;
  bool keeps_factors = false;
  Space space = Space::serial;
};

struct Attempt {
  Method method;
  Preconditioner preconditioner;
};

/// `batched`, `klu`, `cudss` or `iterative`.
Method choose_method(Problem& problem, const Workload& work);

/// The same, from only as much of the pattern as has been ordered.
Method likely_method(const Problem& problem, const Workload& work);

double likely_iterations(const Problem& problem);

// Costs are in KLU's flops, which take about a nanosecond each.

double klu_cost(const Problem& problem, const Workload& work);
double iteration_cost(const Problem& problem, Space space, const Attempt& attempt);

/// Of the attempt's preconditioner.
double setup_cost(const Problem& problem, Space space, const Attempt& attempt);

struct CudssCosts {
  double analysis;
  double factors;
  double solve;

  double of(double matrices, double solves) const {
    return analysis + matrices * factors + solves * solve;
  }
};
CudssCosts cudss_costs(const Problem& problem);

/// The most that one system's factors may take on that side.
std::int64_t factor_memory(const Problem& problem, Side side);

/// Whether the options allow cuDSS there, and its factors are likely to fit.
bool may_use_cudss(const Problem& problem, Space space);

/// Whether KLU's factors of one system would stay within `Options::factor_memory`.
bool factors_fit(Problem& problem);

// A solver's call in the terms that placement uses.

/// The same for all solvers whose calls take alike long for each system.
std::uintptr_t identity_of(const Problem& problem, const Workload& work, std::int64_t members);

/// Returns false if the method would not run on the workload's space.
bool describe_load(const Problem& problem, const Workload& work, Method method, Load& load);

}  // namespace wherry::detail::sparse
