#pragma once

#include <iosfwd>
#include <wherry/memory/array.hpp>
#include <wherry/sparse/detail/outcome.hpp>

namespace wherry::sparse {

/// @addtogroup sparse
/// @{

/// The outcome of a Solver call, for each system of the batch.
///
/// A system that cannot be solved causes no exception, so check ok() or status(). Each function
/// that takes a system's index `k` throws ShapeError unless `0 <= k < size()`.
/// @par Example
/// @snippet sparse_test.cpp Report
class Report {
 public:
  /// @cond
  explicit Report(detail::sparse::Outcome outcome) : outcome_(std::move(outcome)) {}
  /// @endcond

  /// Returns whether every active system is solved.
  bool ok() const { return outcome_.failed == 0; }

  /// Returns the number of systems, including inactive ones.
  std::int64_t size() const { return static_cast<std::int64_t>(outcome_.statuses.size()); }
  /// Returns the status of system `k`.
  Status status(std::int64_t k) const;
  /// Returns the number of systems that have the given status.
  std::int64_t count(Status status) const;

  /// Returns the statuses of all systems in a new Array, for use in kernels.
  Array<Status*> statuses() const { return {"wherry::sparse::statuses", outcome_.statuses}; }

  /// Returns the backward error of system `k`: the largest over its rows and right-hand sides.
  ///
  /// It is 0 if there was nothing to solve, and NaN if `x` is NaN.
  double backward_error(std::int64_t k) const;

  /// Returns an estimate of ‖x - exact‖∞ / ‖x‖∞ for system `k`, for its worst right-hand side.
  ///
  /// It is 0 if there was nothing to solve, and NaN if there is no estimate.
  /// @throws Error unless Options::estimate_error was set.
  double forward_error(std::int64_t k) const;

  /// Returns a row or column that makes system `k` singular or ill-conditioned, if one is known.
  std::optional<Fault> fault(std::int64_t k) const;

  /// Returns the last method that the call needed.
  ///
  /// That is `batched`, `klu`, `cudss`, `cg`, `bicgstab` or `gmres`. It is `iterative` after a
  /// Solver::factor() that chose iteration. When `batched` passes a system on to KLU, that still
  /// counts as `batched`.
  Method method() const { return outcome_.method; }
  /// Returns the method that gave system `k` its status.
  Method method(std::int64_t k) const;

  /// Returns the last preconditioner tried on system `k`, or `none` if a direct method solved it.
  Preconditioner preconditioner(std::int64_t k) const;

  /// Returns the iterations that system `k` took, summed over all methods that were tried.
  ///
  /// With several right-hand sides, it is the count of the one that took the most.
  std::int64_t iterations(std::int64_t k) const;

  /// Returns the number of systems whose solution needed iterative refinement.
  std::int64_t refined() const { return outcome_.refined; }

  /// Returns the number of systems that failed with the first pivots, and succeeded with others.
  std::int64_t repivoted() const { return outcome_.repivoted; }

  /// Returns the number of systems that KLU had to factor one by one, on the host.
  std::int64_t factored_by_klu() const { return outcome_.factored_by_klu; }

 private:
  detail::sparse::Effort effort(std::int64_t k) const;

  detail::sparse::Outcome outcome_;
};

/// Prints a report as one line, such as "1000 systems: 999 solved, 1 singular (system 7)".
/// @par Example
/// @snippet sparse_test.cpp print
std::ostream& operator<<(std::ostream& stream, const Report& report);
/// Prints the name of a status, as status_name() spells it.
std::ostream& operator<<(std::ostream& stream, Status status);

/// @}

}  // namespace wherry::sparse
