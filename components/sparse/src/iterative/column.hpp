#pragma once

#include <cfloat>
#include <functional>

#include "iterative/algebra.hpp"
#include "iterative/krylov.hpp"

namespace wherry::detail::sparse {

/// One right-hand side of a loaded matrix, on its way to an x that passes the checks.
class Column {
 public:
  static constexpr int vectors = 4;

  /// That rounding lets iteration reach.
  static constexpr double least_backward_error = 4 * DBL_EPSILON;

  enum class End { converged, stalled, out_of_iterations, cancelled };

  /// Told the iterations so far and the backward error. Returns whether to go on.
  using Listener = std::function<bool(std::int64_t, double)>;

  /// `range` is that of `b`. The algebra must have been scaled.
  Column(Algebra& algebra, Vectors work, const Rows& b, const Range& range, Tolerances tolerances);

  /// Ignores a guess that is not finite, or so far off that b would be lost in its rounding errors.
  void start_from(const Rows& x);

  /// Goes on from the x that there is. It stalls after at least `patience` iterations without gain.
  End improve(Krylov& method, std::int64_t most_iterations, std::int64_t patience,
              const Listener& listener);

  /// Makes the next `improve` take the backward error down by that factor.
  void tighten(double factor);

  /// Of the last check.
  const Verdict& verdict() const { return verdict_; }

  /// What the error of x depends on, besides the matrix.
  struct Measures {
    double backward_error;
    double amplification;
    double x_size;
  };
  Measures measures() const { return {verdict_.backward_error, amplification(), verdict_.x_size}; }

  /// With the unknowns in the units of cuDSS's factors, of which the largest is 1.
  Measures measures_in_units() const;

  /// After `improve` has converged.
  Proof prove() const { return algebra_.prove(b_, range_, x_); }

  /// Stores x, and judges it as stored.
  Verdict finish(const Rows& x);

  std::int64_t iterations() const { return iterations_; }

  /// ‖A‖‖x‖ / ‖b‖ with the rows scaled, or 0 if b is.
  double amplification() const { return range_.most > 0 ? verdict_.x_size / range_.most : 0; }

 private:
  void read_b();
  void check();

  Algebra& algebra_;
  Operator& vectors_;
  Rows given_b_;
  double factor_;  // takes b to a size near 1, so that no sum of squares leaves the range
  Range range_;
  Tolerances tolerances_;
  Vector b_;
  Vector x_;
  Vector best_;
  Vector residual_;
  Verdict verdict_{};
  std::int64_t iterations_ = 0;
};

}  // namespace wherry::detail::sparse
