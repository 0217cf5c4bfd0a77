#pragma once

#include "pattern/structure.hpp"

namespace wherry::detail::sparse {

/// The entries, one in each row and column, whose product is largest. They are the same in any
/// units and any order, and so are good pivots for a matrix that comes in bad ones.
struct Matching {
  /// `sizes` are the moduli of the columns' entries.
  Matching(const Compressed& columns, const std::vector<double>& sizes);

  /// A permutation, also where the matrix is singular and some columns have no entry of their own.
  Indices row_of_column;

  /// Powers of two that make each of those entries about the largest of its column.
  std::vector<double> row_scales;
};

}  // namespace wherry::detail::sparse
