#pragma once

// What a factorisation would cost, found for far less than that.

#include "sparse/klu.hpp"

namespace wherry::detail::sparse {

struct Estimate {
  double flops;
  double fill;  // the elements of the factors
};

inline Estimate estimate_of(const KluAnalysis& analysis) {
  return {analysis.estimated_flops(), analysis.estimated_fill()};
}

/// Orders only the `size` unknowns that a walk from the middle of the pattern reaches first.
Estimate estimate_part(const Structure& structure, std::int64_t size);

/// For `times` as many unknowns as `part` has, if costs go on growing as they did from a quarter.
Estimate extrapolate(const Estimate& quarter, const Estimate& part, double times);

}  // namespace wherry::detail::sparse
