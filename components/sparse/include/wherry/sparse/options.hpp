#pragma once

#include <cstdint>
#include <functional>
#include <optional>

namespace wherry::sparse {

/// Which matrix a solve uses: A, its transpose, or its conjugate transpose.
enum class Op { none, transpose, adjoint };

enum class Method : std::uint8_t {
  automatic,  // whichever of the next two seems cheaper, and factors where iteration is slow
  direct,     // `batched`, `klu` or `cudss`
  iterative,  // `cg`, `bicgstab` and `gmres`, as far as they suit the matrix, until one converges
  batched,    // one choice of pivots for many systems, on any space
  klu,        // KLU for each system by itself, on the host: the reference
  cg,         // for Hermitian definite matrices
  bicgstab,
  gmres,
  cudss,  // cuDSS for each system by itself, on the GPU
};

enum class Preconditioner : std::uint8_t {
  automatic,  // `jacobi`, and the two after it where that stalls
  none,
  jacobi,
  gauss_seidel,  // symmetric, in colours
  ilu,           // without fill
};

// The names as the enumerators spell them.
const char* method_name(Method method);
const char* preconditioner_name(Preconditioner preconditioner);

/// Where an iteration stands.
struct Progress {
  std::int64_t system;
  std::int64_t right_hand_side;
  Method method;  // `cudss` and `klu` ask whether to give up iterating and factor the system
  Preconditioner preconditioner;
  std::int64_t iterations;
  double backward_error;
};

struct Options {
  Method method = Method::automatic;

  /// The largest backward error of a solved system. The default is 1e-12, and 1e-5 in float.
  std::optional<double> tolerance{};

  /// The most bytes that `automatic` lets one system's factors take, and that cuDSS may take. The
  /// default is half of the host's memory for KLU, and half of the GPU's for cuDSS.
  std::optional<std::int64_t> factor_memory{};

  // The rest is for the iterative methods.

  Preconditioner preconditioner = Preconditioner::automatic;

  /// For each right-hand side, over all methods that are tried.
  std::int64_t max_iterations = 10000;

  /// The iterations of GMRES between restarts.
  int restart = 30;

  /// Whether x holds an initial guess. Otherwise that is 0.
  bool start_from_x = false;

  /// Called every few iterations, on the caller's thread. False gives that system up, except
  /// that it only declines `Method::cudss` or `Method::klu`: iteration then goes on if it can.
  std::function<bool(const Progress&)> progress{};

  /// Whether any x that meets the equations will do, as for a singular matrix with b in its range.
  /// Iteration then makes no estimate of its error.
  bool accept_any_solution = false;

  // For all methods again.

  /// Whether `Report::forward_error` is to be filled in, which takes a few more solves.
  bool estimate_error = false;
};

}  // namespace wherry::sparse
