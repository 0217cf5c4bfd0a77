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
  Gmres(Operator& a, Vectors work, int restart)
      : a_(a), z_(work[0]), basis_(work.from(1)), restart_(restart) {}

  void restart(Vector residual) override {
    beta_ = std::sqrt(a_.sums(residual, residual).square);
    a_.axpby(1 / beta_, residual, 0, basis_[0]);
  }

  Stretch advance(Vector x, std::int64_t most, double reduction) override {
    const auto largest = static_cast<int>(std::min<std::int64_t>(most, restart_));
    LeastSquares problem(beta_);
    bool goes_on = true;
    while (goes_on && problem.size() < largest) {
      // A device makes several vectors before the host looks, and may so make a few too many.
      for (auto& [parts, left, length] :
           a_.extend(basis_, problem.size() + 1, largest - problem.size(), z_)) {
        goes_on = goes_on && problem.add(std::move(parts), left, length) &&
                  left > std::numeric_limits<double>::epsilon() * length &&
                  problem.residual() > beta_ * reduction;
      }
    }
    const int size = problem.size();
    if (size == 0) return {0, Stop::failed};

    a_.combine(basis_, problem.solution(), basis_[size]);
    a_.precondition(basis_[size], z_);
    a_.axpby(1, z_, 1, x);
    return {size, Stop::exhausted};
  }

 private:
  Operator& a_;
  Vector z_;
  Vectors basis_;
  int restart_;
  double beta_ = 0;
};

}  // namespace

std::unique_ptr<Krylov> make_gmres(Operator& a, Vectors work, int restart) {
  return std::make_unique<Gmres>(a, work, restart);
}

}  // namespace wherry::detail::sparse
