#pragma once

#include <cstdint>
#include <mutex>
#include <vector>

namespace wherry::detail::sparse {

using Indices = std::vector<std::int64_t>;

/// The distinct entries of a matrix, by rows or by columns, each line sorted.
struct Compressed {
  Indices starts;
  Indices indices;
  Indices entries;  // the caller's number for each: the first, if it has duplicates

  std::int64_t size() const { return static_cast<std::int64_t>(starts.size()) - 1; }
  bool has(std::int64_t line, std::int64_t index) const;
  std::int64_t diagonal_holes() const;

  /// Whether nine entries in ten have a mirror image.
  bool is_nearly_symmetric() const;
};

/// A checked pattern.
struct Structure {
  Structure(std::int64_t size, Indices given_rows, Indices given_columns);

  std::int64_t entries() const { return static_cast<std::int64_t>(rows.size()); }

  /// The rows of A or of its transpose, and so the columns of the other.
  const Compressed& rows_of(bool transposed) const;

  std::int64_t n;
  Indices rows;  // in the caller's order
  Indices columns;
  Indices next_duplicate;  // -1 after the last; empty if there are none

 private:
  Indices distinct_entries();

  Compressed by_rows_;
  mutable Compressed by_columns_;  // made when first asked for, which iteration rarely does
  mutable std::once_flag has_columns_;
};

}  // namespace wherry::detail::sparse
