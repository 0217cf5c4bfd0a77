#pragma once

// The scalars of CG and BiCGStab. They lie where the kernels run, and the end of each reduction
// updates them there, so the host need not wait for one.

#include <cfloat>

#include "kernels/numbers.hpp"

namespace wherry::detail::sparse {

/// Why a method has stopped.
enum class Stop {
  none,
  paused,     // and may go on
  exhausted,  // and needs a restart
  failed,     // since it does not suit the matrix
};

/// Of a vector y that a kernel has just made, and another one u.
struct Sums {
  Complex<double> dot;  // uᴴ y
  double square;        // yᴴ y
};

/// The scalar that a kernel's sums are for.
enum class Phase { none, cg_alpha, cg_beta, bicgstab_alpha, bicgstab_omega, bicgstab_beta };

struct Recurrence {
  using Scalar = Complex<double>;

  WHERRY_SPARSE_INLINE void take(Phase phase, const Sums& sums) {
    if (stop != Stop::none) return;
    if (phase == Phase::cg_alpha || phase == Phase::bicgstab_alpha) {
      const bool is_cg = phase == Phase::cg_alpha;
      // A negative step shows that the matrix is indefinite. CG mostly converges all the same, and
      // far sooner than the other methods.
      length = alpha = quotient(rho, {sums.dot.re, is_cg ? 0 : sums.dot.im});
      if (!is_usable(alpha) || (is_cg && rho.re <= 0))
        stop = is_cg || is_fresh ? Stop::failed : Stop::exhausted;
      is_fresh = false;
      iterations += stop == Stop::none ? 1 : 0;
    } else if (phase == Phase::bicgstab_omega) {
      length = omega = {sums.dot.re / sums.square, -sums.dot.im / sums.square};
      if (!is_usable(omega)) stop = Stop::exhausted;
    } else if (phase == Phase::cg_beta) {
      beta = {sums.dot.re / rho.re, 0};
      finish_iteration({sums.dot.re, 0}, sums.square, sums.dot.re, sums.dot.re == 0);
    } else if (phase == Phase::bicgstab_beta) {
      beta = quotient(sums.dot, rho) * quotient(alpha, omega);
      const double noise = DBL_EPSILON * std::sqrt(shadow_square) * std::sqrt(sums.square);
      finish_iteration(sums.dot, sums.square, sums.square,
                       !is_usable(sums.dot) || at_most(sums.dot) < noise);
    }
  }

  Scalar rho;
  double residual_square;
  double size;  // the same, or for CG as the preconditioner weighs it
  double shadow_square;
  double goal = 0;  // for `size`
  Scalar alpha{};
  Scalar omega{};
  Scalar beta{};    // 0 for the first direction
  Scalar length{};  // of the next step
  int iterations = 0;
  int most_iterations = 0;
  Stop stop = Stop::none;  // after which the kernels do nothing
  bool is_fresh = true;

 private:
  WHERRY_SPARSE_INLINE static bool is_usable(const Scalar& a) {
    return at_most(a) >= DBL_MIN && at_most(a) <= DBL_MAX;
  }

  WHERRY_SPARSE_INLINE static Scalar quotient(const Scalar& a, const Scalar& b) {
    return b.im == 0 ? Scalar{a.re / b.re, a.im / b.re} : a * reciprocal(b);
  }

  WHERRY_SPARSE_INLINE void finish_iteration(const Scalar& new_rho, double square, double new_size,
                                             bool is_exhausted) {
    rho = new_rho;
    residual_square = square;
    size = new_size;
    const bool goes_on = iterations < most_iterations && size > goal;
    stop = is_exhausted ? Stop::exhausted : goes_on ? Stop::none : Stop::paused;
  }
};

}  // namespace wherry::detail::sparse
