#pragma once

#include <memory>
#include <wherry/sparse/detail/outcome.hpp>

#include "iterative/operator.hpp"

namespace wherry::detail::sparse {

/// A recurrence that improves one x. Whether x is good enough is not its business.
class Krylov {
 public:
  struct Stretch {
    std::int64_t iterations;
    Stop stop;
  };

  virtual ~Krylov() = default;

  /// Begins anew from the residual of x.
  virtual void restart(Vector residual) = 0;

  /// Takes a few iterations, at least 1 unless it fails and at most `most`. It pauses sooner once
  /// its own residual has shrunk to `reduction` times its size.
  virtual Stretch advance(Vector x, std::int64_t most, double reduction) = 0;

  /// After a pause. Rounding can take it far below the true one.
  virtual double own_residual() const { return 0; }
};

std::unique_ptr<Krylov> make_gmres(Operator& a, Vectors work, int restart);

/// `Method::cudss` is iterative refinement, for a preconditioner that is all but the inverse.
std::unique_ptr<Krylov> make_krylov(Method method, Operator& a, Vectors work, int restart);

/// The size of `work`.
constexpr std::int64_t krylov_vectors(Method method, int restart) {
  if (method == Method::gmres) return std::int64_t{restart} + 2;
  return method == Method::cudss ? 1 : method == Method::cg ? 4 : 6;
}

}  // namespace wherry::detail::sparse
