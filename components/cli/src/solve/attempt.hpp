#pragma once

// All of the program that includes Kokkos.

#include <cmath>
#include <wherry/space/space.hpp>
#include <wherry/sparse/options.hpp>
#include <wherry/sparse/status.hpp>

#include "solve/system.hpp"

namespace wherry::cli {

/// What the solver says of one run. In a batch, the status and the method are those of the first
/// system that failed, if any did.
struct Attempt {
  sparse::Status status = sparse::Status::solved;
  sparse::Method method = sparse::Method::automatic;
  sparse::Preconditioner preconditioner = sparse::Preconditioner::none;
  std::int64_t iterations = 0;  // the most of any system
  std::int64_t solved = 0;
  std::optional<sparse::Fault> fault;
  double forward_error = NAN;  // if it was asked for
  double setup_seconds = 0;
  double solve_seconds = 0;

  double seconds() const { return setup_seconds + solve_seconds; }
};

/// Solves from nothing, with a new pattern and solver. `x` is (batch, n, rhs).
template <class T>
Attempt attempt_on(Space space, const sparse::Options& options, const System<T>& system, T* x);

}  // namespace wherry::cli
