#pragma once

#include <mutex>

#include "pattern/passes.hpp"

namespace wherry::detail::sparse {

/// A matrix's entries, by rows or by columns. In a `Structure`, they are sorted and distinct.
struct Compressed {
  Indices starts;
  Indices indices;
  Indices entries;  // for `entry`, or empty where they are in the caller's order

  std::int64_t size() const { return static_cast<std::int64_t>(starts.size()) - 1; }

  /// The caller's number for `indices[e]`: the first, if it has duplicates.
  std::int64_t entry(std::int64_t e) const { return entries.empty() ? e : entries[e]; }

  /// Calls `visit(line, index, entry)`.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for (std::int64_t line = 0; line < size(); ++line) {
      for (auto e = starts[line]; e < starts[line + 1]; ++e) visit(line, indices[e], entry(e));
    }
  }

  bool has(std::int64_t line, std::int64_t index) const;
  std::int64_t diagonal_holes() const;

  /// Whether nine entries in ten have a mirror image.
  bool is_nearly_symmetric() const;

  /// Its lines are sorted, and duplicates keep their order.
  Compressed transposed() const;
};

Compressed compress(std::int64_t n, const Indices& lines, Indices indices);

/// A checked pattern.
struct Structure {
  /// Its rows may be in any order, and have duplicates.
  explicit Structure(Compressed rows);

  /// With the duplicates.
  std::int64_t entries() const { return entries_; }

  /// The rows of A or of its transpose, and so the columns of the other.
  const Compressed& rows_of(bool transposed) const;

  /// The entry that follows `k` at its place, or -1.
  std::int64_t duplicate_of(std::int64_t k) const {
    return next_duplicate.empty() ? -1 : next_duplicate[k];
  }

  std::int64_t n;
  Indices next_duplicate;  // empty if there are none

 private:
  void link_duplicates();

  std::int64_t entries_;
  Compressed by_rows_;
  mutable Compressed by_columns_;  // made when first asked for, which iteration rarely does
  mutable std::mutex columns_mutex_;
};

}  // namespace wherry::detail::sparse
