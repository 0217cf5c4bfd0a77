#pragma once

// One system by itself, with KLU on the host: the reference method, the last rescue, and the
// closer look at a system that the kernels doubt.

#include "direct/lone_factors.hpp"
#include "pattern/problem.hpp"

namespace wherry::detail::sparse {

/// A system in host memory. The strides between members are not used.
struct LoneSystem {
  Rows values;
  Rows b{};
  Rows x{};
  std::int64_t right_hand_sides = 0;
  Op op = Op::none;
};

struct LoneResult {
  Finding finding{};
  bool was_refined = false;
  bool was_factored = false;
};

/// Of the system's operator. Where its diagonal has zeros, the first values decide the order.
const KluAnalysis& analysis_for(Problem& problem, const LoneSystem& system);

/// The first that `solve_alone` would try. Null if the values are not finite, or singular.
std::unique_ptr<LoneFactors> factor_alone(Problem& problem, const LoneSystem& system);

/// `analysis` is that of the operator. Uses `factors` if there are any, and leaves the last ones
/// there. Writes all of x, whatever the status.
LoneResult solve_alone(const Problem& problem, const KluAnalysis& analysis,
                       const LoneSystem& system, std::unique_ptr<LoneFactors>& factors);

}  // namespace wherry::detail::sparse
