#pragma once

// One system by itself, with KLU on the host: the reference method, and the last rescue.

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
  Status status = Status::solved;
  double error = 0;
  bool was_refined = false;
  bool was_factored = false;
};

/// `analysis` is that of the operator, whose rows decide the scaling. Uses `factors` if there are
/// any, and leaves the last ones there. Writes all of x, whatever the status.
LoneResult solve_alone(const Problem& problem, const KluAnalysis& analysis,
                       const LoneSystem& system, std::unique_ptr<KluFactors>& factors);

}  // namespace wherry::detail::sparse
