#pragma once

#include <wherry/sparse/arguments.hpp>
#include <wherry/sparse/pattern.hpp>
#include <wherry/sparse/report.hpp>

namespace wherry::sparse {

/// Solves batches of systems that share a pattern, and checks every answer.
///
/// `values` is (entries) or (batch, entries). `b` and `x` are (n), (batch, n) or (batch, n, rhs).
/// Each is any source, and a batch of 1 in `values` or `b` is shared. `x` may be `b`. Systems whose
/// element of `active` is 0 are left untouched. Every call has finished when it returns.
template <class T, class Engine = detail::sparse::Engine>
class Solver {
 public:
  /// Orders the matrix. The pivots follow with the first values.
  explicit Solver(const Pattern& pattern, const Options& options = {})
      : engine_(pattern.structure_, detail::sparse::scalar_of<detail::Element<T>>(), options) {}

  /// Keeps the factors, and a copy of the values.
  [[nodiscard]] Report factor(const Where& where, const Values<T>& values, const Mask& active = {},
                              CallSite site = CallSite::here()) {
    return Report(engine_.factor({where, active, site}, values));
  }
  [[nodiscard]] Report factor(const Values<T>& values, const Mask& active = {},
                              CallSite site = CallSite::here()) {
    return Report(engine_.factor({{}, active, site}, values));
  }

  /// Solves with the factors that `factor` kept.
  [[nodiscard]] Report solve(const Where& where, const Vectors<T>& b, const VectorsOut<T>& x,
                             Op op = Op::none, const Mask& active = {},
                             CallSite site = CallSite::here()) {
    return Report(engine_.solve({where, active, site}, b, x, op));
  }
  [[nodiscard]] Report solve(const Vectors<T>& b, const VectorsOut<T>& x, Op op = Op::none,
                             const Mask& active = {}, CallSite site = CallSite::here()) {
    return Report(engine_.solve({{}, active, site}, b, x, op));
  }

  /// The fastest way to one answer. It neither keeps factors nor changes those that are kept.
  [[nodiscard]] Report factor_solve(const Where& where, const Values<T>& values,
                                    const Vectors<T>& b, const VectorsOut<T>& x,
                                    const Mask& active = {}, CallSite site = CallSite::here()) {
    return Report(engine_.factor_solve({where, active, site}, values, b, x));
  }
  [[nodiscard]] Report factor_solve(const Values<T>& values, const Vectors<T>& b,
                                    const VectorsOut<T>& x, const Mask& active = {},
                                    CallSite site = CallSite::here()) {
    return Report(engine_.factor_solve({{}, active, site}, values, b, x));
  }

  /// Given a plain solve's `x` and a loss's gradient `x_bar`, fills its gradients for each system:
  /// b_bar = A⁻ᵀ x_bar, and values_bar(i, j) = -Σ b_bar(i) x(j) over the right-hand sides.
  /// `Op::adjoint` conjugates A and x in these.
  [[nodiscard]] Report gradient(const Where& where, const Vectors<T>& x, const Vectors<T>& x_bar,
                                const ValuesOut<T>& values_bar, const VectorsOut<T>& b_bar,
                                Op op = Op::transpose, const Mask& active = {},
                                CallSite site = CallSite::here()) {
    return Report(engine_.gradient({where, active, site}, x, x_bar, values_bar, b_bar, op));
  }
  [[nodiscard]] Report gradient(const Vectors<T>& x, const Vectors<T>& x_bar,
                                const ValuesOut<T>& values_bar, const VectorsOut<T>& b_bar,
                                Op op = Op::transpose, const Mask& active = {},
                                CallSite site = CallSite::here()) {
    return Report(engine_.gradient({{}, active, site}, x, x_bar, values_bar, b_bar, op));
  }

 protected:
  /// For a solver that shards its batch.
  template <class Peers>
  Solver(const Peers& peers, const Pattern& pattern, const Options& options)
      : engine_(peers, pattern.structure_, detail::sparse::scalar_of<detail::Element<T>>(),
                options) {}

  const Engine& engine() const { return engine_; }

 private:
  Engine engine_;
};

}  // namespace wherry::sparse
