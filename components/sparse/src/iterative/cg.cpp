#include <algorithm>
#include <cmath>

#include "iterative/krylov.hpp"

namespace wherry::detail::sparse {
namespace {

class Cg : public Krylov {
 public:
  Cg(Algebra& algebra, Vectors work)
      : algebra_(algebra), r_(work[0]), z_(work[1]), p_(work[2]), q_(work[3]) {}

  void restart(Vector residual) override {
    algebra_.copy(residual, r_);
    algebra_.precondition(r_, p_);
    rho_ = algebra_.dot(r_, p_).real();
  }

  Stretch advance(Vector x, std::int64_t most, double reduction) override {
    const double goal = rho_ * reduction * reduction;
    std::int64_t done = 0;
    do {
      algebra_.multiply(p_, q_);
      const double alpha = rho_ / algebra_.dot(p_, q_).real();
      // A negative step shows that the matrix is indefinite. CG mostly converges all the same, and
      // far sooner than the other methods.
      if (rho_ <= 0 || !std::isnormal(alpha)) return {done, End::failed};
      algebra_.axpby(alpha, p_, 1, x);
      algebra_.axpby(-alpha, q_, 1, r_);
      ++done;

      algebra_.precondition(r_, z_);
      const double rho = algebra_.dot(r_, z_).real();
      if (rho == 0) return {done, End::exhausted};
      algebra_.axpby(1, z_, rho / rho_, p_);
      rho_ = rho;
    } while (done < std::min(most, iterations_between_checks) && rho_ > goal);
    return {done, End::paused};
  }

  double own_residual() override { return algebra_.norm(r_); }

 private:
  Algebra& algebra_;
  Vector r_;
  Vector z_;
  Vector p_;
  Vector q_;
  double rho_ = 0;  // the residual's squared norm, as the preconditioner weighs it
};

}  // namespace

std::unique_ptr<Krylov> make_cg(Algebra& algebra, Vectors work) {
  return std::make_unique<Cg>(algebra, work);
}

}  // namespace wherry::detail::sparse
