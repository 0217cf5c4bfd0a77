#pragma once

// One round of iterative refinement, of x or of a probe. Only a team with one column refines.

#include "kernels/accuracy.hpp"
#include "kernels/matrix.hpp"

namespace wherry::detail::sparse {

/// `right_side(i)` gives b. The change to x is left in `matrix.correction()`. Returns the largest
/// residual before it, over its row's own terms.
template <class Team, class RightSide>
WHERRY_SPARSE_INLINE typename Team::Real correct(const Job& job, const Team& team,
                                                 const Matrix<Team>& matrix,
                                                 const RightSide& right_side,
                                                 typename Team::Value* x) {
  using Real = typename Team::Real;
  using Value = typename Team::Value;
  const auto [rank, size] = team.all();
  Value* const correction = matrix.correction();
  Real error{};
  WHERRY_SPARSE_ROLLED
  for (int i = rank; i < job.elimination.n; i += size) {
    Value residual = right_side(i);
    Value rest{};
    Real terms = at_least(residual);
    matrix.along_row(i, [&](const Value& value, int position) {
      if constexpr (Precision<typename Team::Element>::is_single) {
        subtract_precisely(residual, rest, value, x[position]);
      } else {
        subtract(residual, value, x[position]);
        terms += at_least(value) * at_least(x[position]);
      }
    });
    correction[job.sweep.position_of_equation[i]] = residual + rest;
    raise_to_ratio(error, at_most(residual), terms);
  }
  error = team.worst(error);
  matrix.substitute(team.all(), Columns<Value, 1>{correction, 1});
  for (int p = rank; p < job.elimination.n; p += size) x[p] = x[p] + correction[p];
  team.barrier();
  return error;
}

}  // namespace wherry::detail::sparse
