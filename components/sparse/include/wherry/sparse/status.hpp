#pragma once

#include <cstdint>

namespace wherry::sparse {

/// @addtogroup sparse
/// @{

/// The outcome for one system of a batch.
enum class Status : std::uint8_t {
  solved,    ///< The error of x is below 1% of ‖x‖∞. After `factor`, the system is ready.
  singular,  ///< The matrix is singular, and x is NaN.
  ill_conditioned,  ///< The solver wrote x, but it may have no correct digit.
  non_finite,       ///< The values or b hold NaN or infinity, and x is NaN.
  inaccurate,       ///< The solver wrote the best x that it found, which misses the tolerance.
  inactive,         ///< The mask left the system out, and x is unchanged.
  not_converged,    ///< Iteration gave up, and x is its best attempt.
};

/// Names a row or column of a matrix that depends on the others, or nearly does.
/// @see Report::fault()
struct Fault {
  bool is_row = false;     ///< True for a row, and false for a column.
  std::int64_t index = 0;  ///< The index of that row or column, counted from 0.
};

/// Returns the name of a status, as its enumerator spells it.
/// @par Example
/// @snippet sparse_test.cpp Report
const char* status_name(Status status);

/// @}

}  // namespace wherry::sparse
