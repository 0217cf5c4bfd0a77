#include <algorithm>
#include <cmath>
#include <limits>

#include "iterative/krylov.hpp"

namespace wherry::detail::sparse {
namespace {

/// Preconditioned from the right, so that its residual is the system's own.
class BiCgStab : public Krylov {
 public:
  BiCgStab(Algebra& algebra, Vectors work)
      : algebra_(algebra),
        r_(work[0]),
        shadow_(work[1]),
        p_(work[2]),
        v_(work[3]),
        z_(work[4]),
        t_(work[5]) {}

  void restart(Vector residual) override {
    for (Vector each : {r_, shadow_, p_}) algebra_.copy(residual, each);
    shadow_norm_ = r_norm_ = algebra_.norm(r_);
    rho_ = r_norm_ * r_norm_;
    is_fresh_ = true;
  }

  Stretch advance(Vector x, std::int64_t most, double reduction) override {
    const double goal = r_norm_ * reduction;
    std::int64_t done = 0;
    do {
      algebra_.precondition(p_, z_);
      algebra_.multiply(z_, v_);
      const Number alpha = rho_ / algebra_.dot(shadow_, v_);
      if (!is_usable(alpha)) return {done, is_fresh_ ? End::failed : End::exhausted};
      step(x, alpha, v_);
      is_fresh_ = false;
      ++done;

      algebra_.precondition(r_, z_);
      algebra_.multiply(z_, t_);
      const Number omega = algebra_.dot(t_, r_) / algebra_.dot(t_, t_);
      if (!is_usable(omega)) return {done, End::exhausted};
      step(x, omega, t_);

      r_norm_ = algebra_.norm(r_);
      const Number rho = algebra_.dot(shadow_, r_);
      const double noise = std::numeric_limits<double>::epsilon() * shadow_norm_ * r_norm_;
      if (!is_usable(rho) || std::abs(rho) < noise) return {done, End::exhausted};
      const Number beta = rho / rho_ * alpha / omega;
      algebra_.axpby(-beta * omega, v_, beta, p_);
      algebra_.axpby(1, r_, 1, p_);
      rho_ = rho;
    } while (done < std::min(most, iterations_between_checks) && r_norm_ > goal);
    return {done, End::paused};
  }

  double own_residual() override { return r_norm_; }

 private:
  static bool is_usable(Number factor) { return std::isnormal(std::abs(factor)); }

  /// Along z, whose product with the matrix is `image`.
  void step(Vector x, Number length, Vector image) {
    algebra_.axpby(length, z_, 1, x);
    algebra_.axpby(-length, image, 1, r_);
  }

  Algebra& algebra_;
  Vector r_;
  Vector shadow_;
  Vector p_;
  Vector v_;
  Vector z_;
  Vector t_;
  Number rho_;
  double r_norm_ = 0;
  double shadow_norm_ = 0;
  bool is_fresh_ = true;
};

}  // namespace

std::unique_ptr<Krylov> make_bicgstab(Algebra& algebra, Vectors work) {
  return std::make_unique<BiCgStab>(algebra, work);
}

}  // namespace wherry::detail::sparse
