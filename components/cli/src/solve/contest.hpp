#pragma once

#include <cmath>

#include "progress_line.hpp"
#include "solve/attempt.hpp"

namespace wherry::cli {

/// One way to solve the system.
struct Contender {
  Space space;
  sparse::Method method;
  bool is_reference = false;  // KLU, there to be compared with

  /// As in "cuda" and "KLU on serial".
  std::string name() const;
};

/// How a contender did.
struct Result {
  Contender contender;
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
std::vector<Contender> contenders_for(const SolveRequest& request);

/// Checks every answer, and leaves the last in `x`. In a comparison it repeats the run, and an
/// exception becomes a result, so that the others still get their turn.
template <class T>
Result run_contender(const Contender& contender, const SolveRequest& request,
                     const System<T>& system, std::vector<T>& x, ProgressLine& progress);

}  // namespace wherry::cli
