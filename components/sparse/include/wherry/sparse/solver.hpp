#pragma once

#include <wherry/sparse/arguments.hpp>
#include <wherry/sparse/pattern.hpp>
#include <wherry/sparse/report.hpp>

namespace wherry::sparse {

/// Solves batches of sparse linear systems A x = b that share one pattern, and checks each answer.
///
/// Each array argument may be any source, in any memory and layout. Row-major data is fastest.
/// - `values` has the shape (entries) or (batch, entries), in the order of the pattern's indices.
/// - `b` and `x` have the shape (n), (batch, n) or (batch, n, rhs), for rhs right-hand sides. Two
///   dimensions never mean (n, rhs).
/// - If `values` or `b` has a batch of 1, all systems share it.
/// - `active` has one `bool` or integer for each system. A system with a 0 keeps its `x` and its
///   factors. By default, all systems are active.
///
/// Every call has finished when it returns. A system that cannot be solved gets a Status in the
/// Report, and does not affect the others. Use each solver from one thread at a time.
///
/// Besides the errors that it lists, each call throws SpaceError for a space that is not in this
/// build, MismatchError for a copy under `Mismatch::error`, and OutOfMemory if memory runs out.
/// After OutOfMemory, `x` may be partly written, but the solver is still usable. Error is thrown if
/// the method or the preconditioner that you chose cannot handle a matrix this large.
/// @tparam T `float`, `double`, or a `std::complex` or `Kokkos::complex` of either.
/// @ingroup sparse
/// @par Example
/// @snippet sparse_test.cpp Solver
template <class T, class Engine = detail::sparse::Engine>
class Solver {
 public:
  /// Makes a solver for matrices with the given pattern.
  ///
  /// It analyses the pattern. The pivots are chosen later, from the first values.
  /// @param pattern The positions of the entries.
  /// @param options The method, the tolerance and other settings.
  /// @throws Error if an option is out of range, or the method is not in this build.
  explicit Solver(const Pattern& pattern, const Options& options = {})
      : engine_(pattern.structure_, detail::sparse::scalar_of<detail::Element<T>>(), options) {}

  /// Factors the matrices, and keeps the factors and a copy of the values for solve().
  ///
  /// A call with another batch size drops all earlier factors. If the solver chooses an iterative
  /// method, it factors nothing, and most singular matrices show only in solve().
  /// @param where A `Space` or a Kokkos execution space instance.
  /// @param values The values of the matrices.
  /// @param active The systems to factor.
  /// @param site The call site. Leave it out.
  /// @return The status of each system, where `Status::solved` means that it is ready for solve().
  /// @throws ShapeError if a shape does not fit the pattern or the batch.
  /// @par Example
  /// @snippet sparse_test.cpp solve
  [[nodiscard]] Report factor(const Where& where, const Values<T>& values, const Mask& active = {},
                              CallSite site = CallSite::here()) {
    return Report(engine_.factor({where, active, site}, values));
  }
  /// Factors the matrices on the default space.
  ///
  /// It is otherwise like the overload above.
  [[nodiscard]] Report factor(const Values<T>& values, const Mask& active = {},
                              CallSite site = CallSite::here()) {
    return Report(engine_.factor({{}, active, site}, values));
  }

  /// Solves the systems with the factors that factor() kept.
  /// @param where A `Space` or a Kokkos execution space instance.
  /// @param b The right-hand sides.
  /// @param x Receives the solutions. It may be `b` itself.
  /// @param op Whether to solve with A, its transpose or its conjugate transpose.
  /// @param active The systems to solve.
  /// @param site The call site. Leave it out.
  /// @return The status of each system.
  /// @throws ShapeError if a shape does not fit the pattern or the batch.
  /// @throws AccessError if `x` overlaps `b` without being `b`, or its own elements overlap.
  /// @throws Error if factor() was not called for an active system.
  /// @par Example
  /// @snippet sparse_test.cpp solve
  [[nodiscard]] Report solve(const Where& where, const Vectors<T>& b, const VectorsOut<T>& x,
                             Op op = Op::none, const Mask& active = {},
                             CallSite site = CallSite::here()) {
    return Report(engine_.solve({where, active, site}, b, x, op));
  }
  /// Solves with the kept factors on the default space.
  ///
  /// It is otherwise like the overload above.
  [[nodiscard]] Report solve(const Vectors<T>& b, const VectorsOut<T>& x, Op op = Op::none,
                             const Mask& active = {}, CallSite site = CallSite::here()) {
    return Report(engine_.solve({{}, active, site}, b, x, op));
  }

  /// Factors and solves in one call. This is the fastest way to solve each system once.
  ///
  /// It does not keep its factors, and does not change those that factor() kept. For one matrix
  /// with a batch of right-hand sides, call factor() and solve() instead.
  /// @param where A `Space` or a Kokkos execution space instance.
  /// @param values The values of the matrices.
  /// @param b The right-hand sides.
  /// @param x Receives the solutions. It may be `b` itself.
  /// @param active The systems to solve.
  /// @param site The call site. Leave it out.
  /// @return The status of each system.
  /// @throws ShapeError if a shape does not fit the pattern or the batch.
  /// @throws AccessError if `x` overlaps `values`, overlaps `b` without being `b`, or its own
  ///   elements overlap.
  [[nodiscard]] Report factor_solve(const Where& where, const Values<T>& values,
                                    const Vectors<T>& b, const VectorsOut<T>& x,
                                    const Mask& active = {}, CallSite site = CallSite::here()) {
    return Report(engine_.factor_solve({where, active, site}, values, b, x));
  }
  /// Factors and solves in one call, on the default space.
  ///
  /// It is otherwise like the overload above.
  [[nodiscard]] Report factor_solve(const Values<T>& values, const Vectors<T>& b,
                                    const VectorsOut<T>& x, const Mask& active = {},
                                    CallSite site = CallSite::here()) {
    return Report(engine_.factor_solve({{}, active, site}, values, b, x));
  }

  /// Computes the gradients of a loss with respect to `values` and `b`, with the kept factors.
  ///
  /// For each system, `b_bar` = A⁻ᵀ `x_bar`. The entry of `values_bar` at (i, j) is -`b_bar`(i)
  /// `x`(j), summed over the right-hand sides. Both results have one row for each system, so add up
  /// the rows yourself for an argument that the batch shares.
  /// @param where A `Space` or a Kokkos execution space instance.
  /// @param x The solutions from a solve with `Op::none`.
  /// @param x_bar The gradient of the loss with respect to `x`.
  /// @param values_bar Receives the gradient with respect to the values.
  /// @param b_bar Receives the gradient with respect to `b`. It may be `x_bar` itself.
  /// @param op `Op::transpose` for JAX's convention, or `Op::adjoint` for PyTorch's, which
  ///   conjugates A and `x`.
  /// @param active The systems to work on.
  /// @param site The call site. Leave it out.
  /// @return The status of each system's solve for `b_bar`.
  /// @throws ShapeError if a shape does not fit the pattern or the batch.
  /// @throws AccessError if a result overlaps another argument, unless `b_bar` is `x_bar`.
  /// @throws Error if `op` is `Op::none`, or factor() was not called for an active system.
  /// @par Example
  /// @snippet sparse_test.cpp gradient
  [[nodiscard]] Report gradient(const Where& where, const Vectors<T>& x, const Vectors<T>& x_bar,
                                const ValuesOut<T>& values_bar, const VectorsOut<T>& b_bar,
                                Op op = Op::transpose, const Mask& active = {},
                                CallSite site = CallSite::here()) {
    return Report(engine_.gradient({where, active, site}, x, x_bar, values_bar, b_bar, op));
  }
  /// Computes the gradients on the default space.
  ///
  /// It is otherwise like the overload above.
  [[nodiscard]] Report gradient(const Vectors<T>& x, const Vectors<T>& x_bar,
                                const ValuesOut<T>& values_bar, const VectorsOut<T>& b_bar,
                                Op op = Op::transpose, const Mask& active = {},
                                CallSite site = CallSite::here()) {
    return Report(engine_.gradient({{}, active, site}, x, x_bar, values_bar, b_bar, op));
  }

 protected:
  /// @cond
  /// For a solver that shards its batch.
  template <class Peers>
  Solver(const Peers& peers, const Pattern& pattern, const Options& options)
      : engine_(peers, pattern.structure_, detail::sparse::scalar_of<detail::Element<T>>(),
                options) {}

  const Engine& engine() const { return engine_; }
  /// @endcond

 private:
  Engine engine_;
};

}  // namespace wherry::sparse
