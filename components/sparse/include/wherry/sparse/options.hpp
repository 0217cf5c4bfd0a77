#pragma once

#include <cstdint>
#include <functional>
#include <optional>

namespace wherry::sparse {

/// @addtogroup sparse
/// @{

/// Says which matrix a solve uses: A (`none`), its `transpose`, or its conjugate transpose
/// (`adjoint`).
enum class Op { none, transpose, adjoint };

/// The method by which a Solver solves its systems.
///
/// The iterative methods need a build with Kokkos Kernels, and `cudss` needs one with cuDSS.
enum class Method : std::uint8_t {
  automatic,  ///< Picks `direct` or `iterative` by cost, and factors if iteration is slow.
  direct,     ///< Picks `batched`, `klu` or `cudss`.
  iterative,  ///< Tries those of `cg`, `bicgstab` and `gmres` that suit, until one converges.
  batched,    ///< Factors many systems at once with shared pivots, on any space.
  klu,        ///< Factors each system separately with KLU, on the host.
  cg,         ///< Conjugate gradients, for Hermitian definite matrices.
  bicgstab,   ///< BiCGStab, for general matrices.
  gmres,      ///< Restarted GMRES, for general matrices.
  cudss,      ///< Factors each system separately with cuDSS, on the GPU.
};

/// The preconditioner of the iterative methods.
enum class Preconditioner : std::uint8_t {
  automatic,     ///< Starts with `jacobi`, and tries `gauss_seidel` and `ilu` if that stalls.
  none,          ///< No preconditioner.
  jacobi,        ///< The inverse of the diagonal.
  gauss_seidel,  ///< One symmetric, multicoloured Gauss-Seidel sweep.
  ilu,           ///< Incomplete LU factors without fill-in.
};

/// Returns the name of a method, as its enumerator spells it.
/// @par Example
/// @snippet sparse_test.cpp method_name
const char* method_name(Method method);
/// Returns the name of a preconditioner, as its enumerator spells it.
/// @par Example
/// @snippet sparse_test.cpp method_name
const char* preconditioner_name(Preconditioner preconditioner);

/// The state of an iterative solve, which is passed to a callback.
/// @see Options::progress
struct Progress {
  /// The index of the system in the batch.
  std::int64_t system;
  /// The index of the right-hand side.
  std::int64_t right_hand_side;
  /// The method in use. `cudss` or `klu` means that the solver asks whether it may stop iterating
  /// and factor the system.
  Method method;
  /// The preconditioner in use.
  Preconditioner preconditioner;
  /// The number of iterations so far.
  std::int64_t iterations;
  /// The backward error of the current solution.
  double backward_error;
};

/// The settings of a Solver. With the defaults, the solver chooses its own method.
/// @par Example
/// @snippet sparse_test.cpp Options
struct Options {
  /// The method to use.
  Method method = Method::automatic;

  /// The largest backward error that a solved system may have.
  ///
  /// It must lie between 0 and 1. The default is 1e-12, or 1e-5 in single precision.
  std::optional<double> tolerance{};

  /// The most bytes that one system's factors may take, under `Method::automatic` or with cuDSS.
  ///
  /// The default is half of the host's memory for KLU, and half of the GPU's for cuDSS.
  std::optional<std::int64_t> factor_memory{};

  /// The preconditioner of the iterative methods.
  Preconditioner preconditioner = Preconditioner::automatic;

  /// The most iterations for each right-hand side, summed over all methods that are tried.
  std::int64_t max_iterations = 10000;

  /// The number of GMRES iterations between restarts.
  int restart = 30;

  /// Whether the iterative methods take `x` as their initial guess. Otherwise they start from 0.
  bool start_from_x = false;

  /// A function that the iterative methods call every few iterations, on the caller's thread.
  ///
  /// Return false to give up on that system. If Progress::method is `cudss` or `klu`, false only
  /// declines the factorisation, and iteration goes on if it can.
  std::function<bool(const Progress&)> progress{};

  /// Whether the iterative methods may return any `x` that satisfies the equations.
  ///
  /// Set it for a singular matrix whose range contains `b`. They then do not estimate the error.
  bool accept_any_solution = false;

  /// Whether to compute Report::forward_error(), which takes about two more solves.
  bool estimate_error = false;
};

/// @}

}  // namespace wherry::sparse
