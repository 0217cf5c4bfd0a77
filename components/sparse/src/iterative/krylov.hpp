#pragma once

#include "iterative/algebra.hpp"

namespace wherry::detail::sparse {

/// Vectors that follow each other in one buffer.
struct Vectors {
  std::byte* data;
  std::int64_t bytes;  // of each

  Vector operator[](std::int64_t number) const { return data + number * bytes; }
  Vectors from(std::int64_t number) const { return {(*this)[number], bytes}; }
};

/// A recurrence that improves x. Whether x is good enough is not its business.
class Krylov {
 public:
  enum class End {
    paused,     // and may go on
    exhausted,  // and needs a restart
    failed,     // since it does not suit the matrix
  };
  struct Stretch {
    std::int64_t iterations;
    End end;
  };

  virtual ~Krylov() = default;

  /// Begins anew from the residual of x.
  virtual void restart(Vector residual) = 0;

  /// Takes a few iterations, at least 1 unless it fails and at most `most`. It pauses sooner once
  /// its own residual has shrunk to `reduction` times its size.
  virtual Stretch advance(Vector x, std::int64_t most, double reduction) = 0;

  /// After a pause. Rounding can take it far below the true one.
  virtual double own_residual() = 0;

 protected:
  /// A check costs about as much as one iteration.
  static constexpr std::int64_t iterations_between_checks = 20;
};

std::unique_ptr<Krylov> make_cg(Algebra& algebra, Vectors work);
std::unique_ptr<Krylov> make_bicgstab(Algebra& algebra, Vectors work);
std::unique_ptr<Krylov> make_gmres(Algebra& algebra, Vectors work, int restart);

/// The size of `work`.
constexpr std::int64_t krylov_vectors(Method method, int restart) {
  if (method == Method::gmres) return std::int64_t{restart} + 2;
  return method == Method::cg ? 4 : 6;
}

inline std::unique_ptr<Krylov> make_krylov(Method method, Algebra& algebra, Vectors work,
                                           int restart) {
  if (method == Method::gmres) return make_gmres(algebra, work, restart);
  return method == Method::cg ? make_cg(algebra, work) : make_bicgstab(algebra, work);
}

}  // namespace wherry::detail::sparse
