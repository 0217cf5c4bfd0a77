#pragma once

// What a space does with one large system, besides the steps of its methods.

#include <memory>

#include "call/call.hpp"
#include "direct/cudss.hpp"
#include "iterative/operator.hpp"
#include "pattern/structure.hpp"

namespace wherry::detail::sparse {

/// What a matrix's values allow.
struct Survey {
  bool is_finite;
  std::int64_t empty_row;          // or -1
  std::int64_t zeros_on_diagonal;  // stored or not
  bool is_like_a_wave;   // most rows add up against the sign of their diagonal, so it is indefinite
  bool may_be_definite;  // Hermitian, with a diagonal of one sign
  bool is_floating;      // each row adds up to 0, so a constant can be added to x
  double most_condition;  // from a dominant diagonal, or else Inf
};

/// The least nonzero and the largest element of a right-hand side, each over its row's norm.
struct Range {
  bool is_finite;
  double least;
  double most;
  double most_as_given;  // not over a norm, and to within a factor of 2
};

/// How good an x is. Everything is Inf where x is not finite.
struct Verdict {
  double backward_error;
  double excess;  // of the worst residual over what its row allows; at most 1 passes
  double x_size;
  double residual_norm;
  std::int64_t largest_unknown;
};

/// The most that a residual may be, over its row's norm times that of x, and over b or the row's
/// own terms.
struct Tolerances {
  double backward;
  double own;
};

/// What a residual proves without more being known of the matrix.
struct Proof {
  double most_error;  // of x, if the diagonal terms of A x dominate, and else Inf

  // The share of b that is not met, or met only by the rounding of A. Sums show an imbalance that
  // is spread thin, and the worst row that of a small island.
  double summed_imbalance;
  double worst_imbalance;
};

/// One matrix of a pattern, in double precision, with its preconditioner. Its rows are scaled by
/// powers of two, which changes neither x nor the backward error.
class Algebra {
 public:
  virtual ~Algebra() = default;

  /// Whose instance the calls that follow launch on.
  virtual void enter(const Call& call) = 0;

  virtual Operator& operations() = 0;

  virtual Survey load(const Rows& values, bool conjugates) = 0;

  /// All rows alike if it `keeps_symmetry`, and else each to a norm near 1.
  virtual void scale(bool keeps_symmetry) = 0;

  /// Call after the two above.
  virtual void prepare(Preconditioner preconditioner) = 0;

  /// Why `Preconditioner::ilu` would cost too much, or nothing.
  virtual std::string obstacle_to_ilu(std::int64_t room) const = 0;

  /// The moduli of the caller's values, row by row.
  virtual std::vector<double> sizes() = 0;

  /// Gives it the matrix, and makes its factors the preconditioner until the next `prepare`.
  virtual void factor(Cudss& cudss) = 0;

  /// While it is on, x and the norms of the rows are measured in the units of those factors.
  virtual void measure_in_units(bool is_on) = 0;

  // The caller's vectors, of which these take one column.
  virtual Range survey_b(const Rows& b) = 0;
  virtual void read_b(const Rows& b, double factor, Vector to) = 0;
  virtual void read_x(const Rows& x, double factor, Vector to) = 0;
  virtual void write_x(Vector from, double factor, const Rows& x) = 0;
  void fill_x(double part, const Rows& x) { write_x(nullptr, part, x); }

  /// Leaves b - Ax in `residual`, with 0 for rows that only have rounding noise left.
  virtual Verdict check(Vector b, const Range& range, Vector x, Tolerances tolerances,
                        Vector residual) = 0;
  virtual Proof prove(Vector b, const Range& range, Vector x) = 0;

  // A probe's two sides, as a caller would hold them. Its x is at first 0, and then the last one.
  virtual Rows probe_b(int number) = 0;
  virtual Rows probe_x() = 0;
};

/// A pattern's rows or columns, and the type of the caller's values.
struct Form {
  const Structure& structure;
  const Compressed& lines;
  Scalar scalar;
};

// For the call's space.
std::unique_ptr<Algebra> make_real_algebra(const Call& call, const Form& form);
std::unique_ptr<Algebra> make_complex_algebra(const Call& call, const Form& form);

}  // namespace wherry::detail::sparse
