#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "iterative/krylov.hpp"

namespace wherry::detail::sparse {
namespace {

/// Minimises |β e₁ - H y| as the Hessenberg matrix H gains columns, by Givens rotations.
class LeastSquares {
 public:
  explicit LeastSquares(double beta) : right_{beta} {}

  int size() const { return static_cast<int>(triangle_.size()); }
  double residual() const { return std::abs(right_.back()); }

  /// Returns false, and keeps nothing, if the column depends on the others or is not finite.
  bool add(std::vector<Number> column, double below, double length) {
    for (int i = 0; i < size(); ++i) rotations_[i].apply(column[i], column[i + 1]);
    const double pivot = std::hypot(std::abs(column.back()), below);
    if (!std::isfinite(pivot) || pivot <= std::numeric_limits<double>::epsilon() * length)
      return false;
    rotations_.push_back({column.back() / pivot, below / pivot});
    column.back() = pivot;
    right_.emplace_back();
    rotations_.back().apply(right_[size()], right_[size() + 1]);
    triangle_.push_back(std::move(column));
    return true;
  }

  std::vector<Number> solution() const {
    std::vector<Number> y(right_.begin(), right_.end() - 1);
    for (int j = size() - 1; j >= 0; --j) {
      y[j] /= triangle_[j][j];
      for (int i = 0; i < j; ++i) y[i] -= triangle_[j][i] * y[j];
    }
    return y;
  }

 private:
  struct Rotation {
    Number cosine;
    double sine;

    void apply(Number& upper, Number& lower) const {
      const Number turned = std::conj(cosine) * upper + sine * lower;
      lower = cosine * lower - sine * upper;
      upper = turned;
    }
  };

  std::vector<std::vector<Number>> triangle_;  // by columns
  std::vector<Rotation> rotations_;
  std::vector<Number> right_;
};

/// Preconditioned from the right. Each `advance` is one cycle.
class Gmres : public Krylov {
 public:
  Gmres(Algebra& algebra, Vectors work, int restart)
      : algebra_(algebra), z_(work[0]), basis_(work.from(1)), restart_(restart) {}

  void restart(Vector residual) override {
    beta_ = algebra_.norm(residual);
    algebra_.axpby(1 / beta_, residual, 0, basis_[0]);
  }

  Stretch advance(Vector x, std::int64_t most, double reduction) override {
    LeastSquares problem(beta_);
    bool can_grow = true;
    while (can_grow && problem.size() < std::min<std::int64_t>(most, restart_) &&
           problem.residual() > beta_ * reduction)
      can_grow = extend(problem);
    const int size = problem.size();
    if (size == 0) return {0, End::failed};

    algebra_.combine(basis_[0], size, problem.solution().data(), basis_[size]);
    algebra_.precondition(basis_[size], z_);
    algebra_.axpby(1, z_, 1, x);
    return {size, End::exhausted};
  }

  double own_residual() override { return 0; }

 private:
  /// Classical Gram-Schmidt, which waits for a device twice and not once for each vector.
  bool extend(LeastSquares& problem) {
    const int count = problem.size() + 1;
    Vector w = basis_[count];
    algebra_.precondition(basis_[count - 1], z_);
    algebra_.multiply(z_, w);
    std::vector<Number> h(count);
    algebra_.orthogonalise(basis_[0], count, w, h.data());
    double left = algebra_.norm(w);
    double length = left;
    for (const Number& part : h) length = std::hypot(length, std::abs(part));

    if (left < length / 100) {  // so much has cancelled that the rest is not orthogonal
      std::vector<Number> more(count);
      algebra_.orthogonalise(basis_[0], count, w, more.data());
      for (int i = 0; i < count; ++i) h[i] += more[i];
      left = algebra_.norm(w);
    }
    if (!problem.add(std::move(h), left, length)) return false;
    if (left <= std::numeric_limits<double>::epsilon() * length) return false;
    algebra_.axpby(0, w, 1 / left, w);
    return true;
  }

  Algebra& algebra_;
  Vector z_;
  Vectors basis_;
  int restart_;
  double beta_ = 0;
};

}  // namespace

std::unique_ptr<Krylov> make_gmres(Algebra& algebra, Vectors work, int restart) {
  return std::make_unique<Gmres>(algebra, work, restart);
}

}  // namespace wherry::detail::sparse
