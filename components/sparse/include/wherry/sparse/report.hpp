#pragma once

#include <iosfwd>
#include <wherry/memory/array.hpp>
#include <wherry/sparse/detail/outcome.hpp>

namespace wherry::sparse {

/// What became of each system of a call.
class Report {
 public:
  explicit Report(detail::sparse::Outcome outcome) : outcome_(std::move(outcome)) {}

  /// Whether every active system is solved.
  bool ok() const { return outcome_.failed == 0; }

  std::int64_t size() const { return static_cast<std::int64_t>(outcome_.statuses.size()); }
  Status status(std::int64_t k) const;
  std::int64_t count(Status status) const;

  /// All statuses in a new Array, for kernels.
  Array<Status*> statuses() const { return {"wherry::sparse::statuses", outcome_.statuses}; }

  /// The largest over the system's rows and right-hand sides. It is 0 where nothing was to be
  /// solved, and NaN where x is.
  double backward_error(std::int64_t k) const;

  /// An estimate of ‖x - exact‖∞ / ‖x‖∞, for the worst right-hand side. It is 0 where nothing was
  /// to be solved, and NaN where there is none. Throws unless `Options::estimate_error` is set.
  double forward_error(std::int64_t k) const;

  /// For a system that is `singular` or `ill_conditioned`.
  std::optional<Fault> fault(std::int64_t k) const;

  /// The method that gave system k its status, or for a whole call the last to be needed:
  /// `batched`, `klu`, `cudss`, `cg`, `bicgstab` or `gmres`. After a `factor` that leaves the rest
  /// to `solve`, `iterative`. The rescues of `batched`, KLU among them, count as that method.
  Method method() const { return outcome_.method; }
  Method method(std::int64_t k) const;

  /// The last that system k was tried with, and `none` if a direct method gave its status.
  Preconditioner preconditioner(std::int64_t k) const;

  /// Over all methods that were tried, for the right-hand side that took the most.
  std::int64_t iterations(std::int64_t k) const;

  /// The systems whose answer needed iterative refinement.
  std::int64_t refined() const { return outcome_.refined; }

  /// The systems that the pivots tried first did not suit, and that others did.
  std::int64_t repivoted() const { return outcome_.repivoted; }

  /// The systems that KLU had to factor one by one, on the host.
  std::int64_t factored_by_klu() const { return outcome_.factored_by_klu; }

 private:
  detail::sparse::Effort effort(std::int64_t k) const;

  detail::sparse::Outcome outcome_;
};

/// One line, as in "1000 systems: 999 solved, 1 singular (system 7); 3 refined".
std::ostream& operator<<(std::ostream& stream, const Report& report);
std::ostream& operator<<(std::ostream& stream, Status status);

}  // namespace wherry::sparse
