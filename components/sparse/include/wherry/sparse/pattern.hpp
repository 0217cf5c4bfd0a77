#pragma once

#include <wherry/memory/detail/source_traits.hpp>
#include <wherry/sparse/detail/indices.hpp>

namespace wherry::sparse {

/// The sparsity pattern of a square matrix: the positions of its entries, without their values.
///
/// Indices count from 0, and need not be sorted. They may be in any one-dimensional source of
/// 32-bit or 64-bit integers. A Solver takes the values in the same order as the indices. Entries
/// with the same row and column are added together. Copies of a Pattern share their data.
/// @ingroup sparse
/// @par Example
/// @snippet sparse_test.cpp Pattern
class Pattern {
  using Format = detail::sparse::Format;

 public:
  /// Makes a pattern from coordinate (COO) form.
  /// @param n The number of rows, and of columns.
  /// @param rows The row of each entry.
  /// @param columns The column of each entry.
  /// @param site The call site. Leave it out.
  /// @throws ShapeError if `n` is negative, the lists differ in length, or an index is out of
  ///   range.
  template <class Rows, class Columns>
  static Pattern from_coo(std::int64_t n, const Rows& rows, const Columns& columns,
                          CallSite site = CallSite::here()) {
    return {Format::coo, n, rows, columns, call("sparse::Pattern::from_coo", site)};
  }

  /// Makes a pattern from compressed sparse row (CSR) form.
  /// @param n The number of rows, and of columns.
  /// @param row_starts The position of each row's first entry, followed by the number of entries.
  /// @param columns The column of each entry.
  /// @param site The call site. Leave it out.
  /// @throws ShapeError if the starts do not fit `n` and `columns`, or an index is out of range.
  template <class Starts, class Columns>
  static Pattern from_csr(std::int64_t n, const Starts& row_starts, const Columns& columns,
                          CallSite site = CallSite::here()) {
    return {Format::csr, n, row_starts, columns, call("sparse::Pattern::from_csr", site)};
  }

  /// Makes a pattern from compressed sparse column (CSC) form.
  /// @param n The number of rows, and of columns.
  /// @param column_starts The position of each column's first entry, followed by the number of
  ///   entries.
  /// @param rows The row of each entry.
  /// @param site The call site. Leave it out.
  /// @throws ShapeError if the starts do not fit `n` and `rows`, or an index is out of range.
  template <class Starts, class Rows>
  static Pattern from_csc(std::int64_t n, const Starts& column_starts, const Rows& rows,
                          CallSite site = CallSite::here()) {
    return {Format::csc, n, column_starts, rows, call("sparse::Pattern::from_csc", site)};
  }

  /// Makes the pattern of a matrix from Kokkos Kernels.
  /// @param matrix A `KokkosSparse::CrsMatrix`. Its `values` are in the order that a Solver takes.
  /// @param site The call site. Leave it out.
  /// @throws ShapeError if the matrix is not square, or an index is out of range.
  template <class Matrix, class = decltype(std::declval<const Matrix&>().graph.row_map)>
  Pattern(const Matrix& matrix, CallSite site = CallSite::here())
      : Pattern(Format::csr,
                detail::sparse::square_size(matrix.numRows(), matrix.numCols(),
                                            call("sparse::Pattern", site)),
                matrix.graph.row_map, matrix.graph.entries, call("sparse::Pattern", site)) {}

  // No move, which would leave a pattern without a matrix.
  /// @{

  /// Shares the data of another pattern.
  Pattern(const Pattern&) = default;
  Pattern& operator=(const Pattern&) = default;
  /// @}

  /// Returns the number of rows, which is also the number of columns.
  std::int64_t size() const;

  /// Returns the number of entries, which is the number of values that each system has.
  std::int64_t entries() const;

 private:
  template <class, class>
  friend class Solver;

  template <class First, class Second>
  Pattern(Format format, std::int64_t n, const First& first, const Second& second,
          const Label& user)
      : structure_(detail::sparse::make_structure(format, n, list(first), list(second), user)) {}

  static Label call(const char* function, CallSite site) { return Label::of_call(function, site); }

  template <class From>
  static detail::sparse::IndexList list(const From& from) {
    using Traits = detail::RequiredSource<From>;
    using Index = typename Traits::element;
    static_assert(
        Traits::rank == 1 && std::is_integral_v<Index> &&
            (sizeof(Index) == 4 || sizeof(Index) == 8),
        "wherry::sparse::Pattern: indices are one-dimensional, and 32- or 64-bit integers");
    return {Traits::open(from), std::is_signed_v<Index>};
  }

  std::shared_ptr<const detail::sparse::Structure> structure_;
};

}  // namespace wherry::sparse
