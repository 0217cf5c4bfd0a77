#pragma once

#include <cmath>

#include "solve/comparison.hpp"

namespace wherry::cli {

/// All that `wherry solve` has to tell.
struct Summary {
  std::int64_t size = 0;
  std::int64_t entries = 0;
  std::int64_t right_hand_sides = 0;
  bool is_complex = false;
  std::string warning;
  std::vector<Result> results;  // in the order of the variants
  bool is_written = false;
  double read_seconds = 0;
  double start_seconds = 0;
  double write_seconds = 0;

  /// The first result that is not solved, or else the one that was asked for.
  const Result& decisive() const {
    for (const Result& result : results) {
      if (!result.ok()) return result;
    }
    return results.front();
  }

  /// How many times as fast as the fastest KLU. NaN unless both solved the system.
  double speedup(const Result& result) const {
    double best = NAN;
    for (const Result& klu : results) {
      if (klu.variant.is_reference && klu.ok() && result.ok())
        best = std::fmin(best, klu.seconds());
    }
    return best / result.seconds();
  }
};

std::string summary_text(const SolveRequest& request, const Summary& summary);
std::string summary_json(const SolveRequest& request, const Summary& summary);

/// A sentence on a result that is not solved.
std::string failure_text(const SolveRequest& request, const Result& result);

}  // namespace wherry::cli
