#pragma once

#include <cmath>

#include "progress_line.hpp"
#include "solve/attempt.hpp"

namespace wherry::cli {

/// One way to solve the system.
struct SolveVariant {
  Space space;
  sparse::Method method;
  bool is_reference = false;  // KLU, there to be compared with

  /// As in "openmp" and "KLU on serial".
  std::string name() const;
};

/// How a variant did.
struct Result {
  SolveVariant variant;
  Attempt first{};            // includes what a process pays once
  double warm_seconds = NAN;  // the median of later runs
  int warm_runs = 0;
  double backward_error = NAN;  // the worst of all runs
  std::string status = "error";
  std::string error{};  // what it threw

  bool ok() const { return status == "solved"; }

  /// The time to compare.
  double seconds() const { return warm_runs > 0 ? warm_seconds : first.seconds(); }
};

/// The one that was asked for comes first. A comparison adds the other spaces, and then KLU.
std::vector<SolveVariant> variants_for(const SolveRequest& request);

/// Checks every answer, and leaves the last in `x`. In a comparison it repeats the run, and an
/// exception becomes a result, so that the others still get their turn.
template <class T>
Result run_variant(const SolveVariant& variant, const SolveRequest& request,
                   const System<T>& system, std::vector<T>& x, ProgressLine& progress);

}  // namespace wherry::cli
