// The methods with short recurrences. Their scalars are in recurrence.hpp.

#include "iterative/krylov.hpp"

#include <algorithm>

namespace wherry::detail::sparse {
namespace {

class ShortRecurrence : public Krylov {
 public:
  ShortRecurrence(Operator& a, const char* name) : a_(a), name_(name) {}

  Stretch advance(Vector x, std::int64_t most, double reduction) final {
    constexpr std::int64_t between_checks = 20;  // each of which costs one or two iterations
    if (!loop_) loop_ = a_.loop(name_, [this, x] { iterate(x); });
    scalars_.goal = scalars_.size * reduction * reduction;
    scalars_.iterations = 0;
    scalars_.most_iterations = static_cast<int>(std::min(most, between_checks));
    scalars_.stop = Stop::none;
    loop_(scalars_);
    return {scalars_.iterations, scalars_.stop};
  }

  double own_residual() const final { return std::sqrt(scalars_.residual_square); }

 protected:
  virtual void iterate(Vector x) = 0;

  /// From the sums that give the first ρ.
  void start(const Sums& sums) {
    scalars_ = {{sums.dot.re, 0}, sums.square, sums.dot.re, sums.square};
  }

  Operator& a() const { return a_; }

 private:
  Operator& a_;
  const char* name_;
  Recurrence scalars_{};
  Operator::Loop loop_;
};

class Cg final : public ShortRecurrence {
 public:
  Cg(Operator& a, Vectors work)
      : ShortRecurrence(a, "wherry::sparse::cg"),
        r_(work[0]),
        z_(work[1]),
        p_(work[2]),
        q_(work[3]) {}

  void restart(Vector residual) override {
    a().copy(residual, r_);
    a().precondition(r_, z_);
    start(a().sums(z_, r_));
  }

 private:
  void iterate(Vector x) override {
    a().turn(z_, nullptr, p_, nullptr);
    a().multiply(p_, q_, p_, Phase::cg_alpha);
    a().descend({x, p_, r_, q_, z_, z_}, Phase::cg_beta);
  }

  Vector r_;
  Vector z_;
  Vector p_;
  Vector q_;
};

/// Preconditioned from the right, so that its residual is the system's own.
class BiCgStab final : public ShortRecurrence {
 public:
  BiCgStab(Operator& a, Vectors work)
      : ShortRecurrence(a, "wherry::sparse::bicgstab"),
        r_(work[0]),
        shadow_(work[1]),
        p_(work[2]),
        v_(work[3]),
        z_(work[4]),
        t_(work[5]) {}

  void restart(Vector residual) override {
    for (Vector each : {r_, shadow_}) a().copy(residual, each);
    start(a().sums(r_, r_));
  }

 private:
  void iterate(Vector x) override {
    a().turn(r_, v_, p_, z_);
    a().multiply(z_, v_, shadow_, Phase::bicgstab_alpha);
    a().descend({x, z_, r_, v_, z_, nullptr}, Phase::none);
    a().multiply(z_, t_, r_, Phase::bicgstab_omega);
    a().descend({x, z_, r_, t_, nullptr, shadow_}, Phase::bicgstab_beta);
  }

  Vector r_;
  Vector shadow_;
  Vector p_;
  Vector v_;
  Vector z_;
  Vector t_;
};

class Richardson final : public Krylov {
 public:
  Richardson(Operator& a, Vectors work) : a_(a), z_(work[0]) {}

  void restart(Vector residual) override { a_.precondition(residual, z_); }

  Stretch advance(Vector x, std::int64_t /*most*/, double /*reduction*/) override {
    a_.axpby(1, z_, 1, x);
    return {1, Stop::exhausted};
  }

 private:
  Operator& a_;
  Vector z_;
};

}  // namespace

std::unique_ptr<Krylov> make_krylov(Method method, Operator& a, Vectors work, int restart) {
  if (method == Method::gmres) return make_gmres(a, work, restart);
  if (method == Method::cudss) return std::make_unique<Richardson>(a, work);
  if (method == Method::cg) return std::make_unique<Cg>(a, work);
  return std::make_unique<BiCgStab>(a, work);
}

}  // namespace wherry::detail::sparse
