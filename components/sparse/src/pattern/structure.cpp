#include "pattern/structure.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace wherry::detail::sparse {
namespace {

/// The entries, stably sorted by their keys in linear time.
Indices sorted_by(const Indices& keys, std::int64_t n, const Indices& entries) {
  Indices next(n + 1);
  for (const std::int64_t k : entries) ++next[keys[k] + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  Indices sorted(entries.size());
  for (const std::int64_t k : entries) sorted[next[keys[k]]++] = k;
  return sorted;
}

Compressed compress(const Indices& lines, const Indices& indices, std::int64_t n, Indices sorted) {
  Compressed result{Indices(n + 1), {}, std::move(sorted)};
  result.indices.reserve(result.entries.size() + 1);  // KLU refuses a null pointer
  for (const std::int64_t k : result.entries) {
    ++result.starts[lines[k] + 1];
    result.indices.push_back(indices[k]);
  }
  std::partial_sum(result.starts.begin(), result.starts.end(), result.starts.begin());
  return result;
}

}  // namespace

bool Compressed::has(std::int64_t line, std::int64_t index) const {
  return std::binary_search(indices.begin() + starts[line], indices.begin() + starts[line + 1],
                            index);
}

std::int64_t Compressed::diagonal_holes() const {
  std::int64_t holes = 0;
  for (std::int64_t i = 0; i < size(); ++i) holes += has(i, i) ? 0 : 1;
  return holes;
}

bool Compressed::is_nearly_symmetric() const {
  std::size_t mirrored = 0;
  for (std::int64_t i = 0; i < size(); ++i) {
    for (auto e = starts[i]; e < starts[i + 1]; ++e) mirrored += has(indices[e], i) ? 1 : 0;
  }
  return 10 * mirrored >= 9 * indices.size();
}

Structure::Structure(std::int64_t size, Indices given_rows, Indices given_columns)
    : n(size), rows(std::move(given_rows)), columns(std::move(given_columns)) {
  by_rows_ = compress(rows, columns, n, distinct_entries());
}

const Compressed& Structure::rows_of(bool transposed) const {
  if (!transposed) return by_rows_;
  std::call_once(has_columns_, [this] {
    by_columns_ = compress(columns, rows, n, sorted_by(columns, n, by_rows_.entries));
  });
  return by_columns_;
}

/// By row and then column. Links the duplicates on the way.
Indices Structure::distinct_entries() {
  Indices all(rows.size());
  std::iota(all.begin(), all.end(), 0);
  const auto is_out_of_order = [this](std::int64_t a, std::int64_t b) {
    return std::pair(rows[a], columns[a]) >= std::pair(rows[b], columns[b]);
  };
  if (std::adjacent_find(all.begin(), all.end(), is_out_of_order) == all.end()) return all;

  Indices distinct;
  distinct.reserve(all.size());
  std::int64_t last = -1;
  if (!std::is_sorted(columns.begin(), columns.end())) all = sorted_by(columns, n, all);
  for (const std::int64_t k : sorted_by(rows, n, all)) {
    if (last >= 0 && rows[k] == rows[last] && columns[k] == columns[last]) {
      next_duplicate.resize(rows.size(), -1);
      next_duplicate[last] = k;
    } else {
      distinct.push_back(k);
    }
    last = k;
  }
  return distinct;
}

}  // namespace wherry::detail::sparse
