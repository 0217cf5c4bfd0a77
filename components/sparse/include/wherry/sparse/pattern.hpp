#pragma once

#include <wherry/memory/detail/source_traits.hpp>
#include <wherry/sparse/detail/indices.hpp>

namespace wherry::sparse {

/// Where the entries of a square matrix are. Values follow the order of the indices given here,
/// which need not be sorted, count from 0, and may lie in any source of 32- or 64-bit integers.
/// Entries at one place add. Copies are shallow.
class Pattern {
  using Format = detail::sparse::Format;

 public:
  template <class Rows, class Columns>
  static Pattern from_coo(std::int64_t n, const Rows& rows, const Columns& columns,
                          CallSite site = CallSite::here()) {
    return {Format::coo, n, rows, columns, call("sparse::Pattern::from_coo", site)};
  }

  template <class Starts, class Columns>
  static Pattern from_csr(std::int64_t n, const Starts& row_starts, const Columns& columns,
                          CallSite site = CallSite::here()) {
    return {Format::csr, n, row_starts, columns, call("sparse::Pattern::from_csr", site)};
  }

  template <class Starts, class Rows>
  static Pattern from_csc(std::int64_t n, const Starts& column_starts, const Rows& rows,
                          CallSite site = CallSite::here()) {
    return {Format::csc, n, column_starts, rows, call("sparse::Pattern::from_csc", site)};
  }

  /// From a `KokkosSparse::CrsMatrix`, whose `values` are then in the right order.
  template <class Matrix, class = decltype(std::declval<const Matrix&>().graph.row_map)>
  Pattern(const Matrix& matrix, CallSite site = CallSite::here())
      : Pattern(Format::csr,
                detail::sparse::square_size(matrix.numRows(), matrix.numCols(),
                                            call("sparse::Pattern", site)),
                matrix.graph.row_map, matrix.graph.entries, call("sparse::Pattern", site)) {}

  // No move, which would leave a pattern without a matrix.
  Pattern(const Pattern&) = default;
  Pattern& operator=(const Pattern&) = default;

  /// The number of rows, and of columns.
  std::int64_t size() const;

  /// The number of values that each system has.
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
