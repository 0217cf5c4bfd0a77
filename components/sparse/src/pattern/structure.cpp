#include "pattern/structure.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace wherry::detail::sparse {
namespace {

/// Where each line would start if the entries were sorted by it.
Indices starts_of(std::int64_t n, const Indices& lines) {
  Indices starts = zeros(n + 1);
  for (const std::int64_t line : lines) ++starts[line + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

/// A stable sort by line. `for_each(add)` calls `add(line, index, entry)` for each entry.
template <class ForEach>
Compressed grouped(Indices starts, const ForEach& for_each) {
  Compressed result{starts, zeros(starts.back()), zeros(starts.back())};
  for_each([&](std::int64_t line, std::int64_t index, std::int64_t entry) {
    result.indices[starts[line]] = index;
    result.entries[starts[line]++] = entry;
  });
  return result;
}

/// The lines in which `is_wrong(index, next index)` holds anywhere.
template <class Compare>
std::int64_t lines_with(const Compressed& lines, const Compare& is_wrong) {
  return count_where(lines.size(), [&](std::int64_t line) {
    const auto end = lines.indices.begin() + lines.starts[line + 1];
    return std::adjacent_find(lines.indices.begin() + lines.starts[line], end, is_wrong) != end;
  });
}

}  // namespace

bool Compressed::has(std::int64_t line, std::int64_t index) const {
  return std::binary_search(indices.begin() + starts[line], indices.begin() + starts[line + 1],
                            index);
}

std::int64_t Compressed::diagonal_holes() const {
  return count_where(size(), [this](std::int64_t i) { return !has(i, i); });
}

bool Compressed::is_nearly_symmetric() const {
  const std::int64_t mirrored = sum_over_parts(size(), [this](auto begin, auto end) {
    std::int64_t found = 0;
    for (std::int64_t i = begin; i < end; ++i) {
      for (auto e = starts[i]; e < starts[i + 1]; ++e) found += has(indices[e], i) ? 1 : 0;
    }
    return found;
  });
  return 10 * mirrored >= 9 * starts.back();
}

Compressed Compressed::transposed() const {
  return grouped(starts_of(size(), indices), [this](const auto& add) {
    for_each([&](auto i, auto j, auto entry) { add(j, i, entry); });
  });
}

Compressed compress(std::int64_t n, const Indices& lines, Indices indices) {
  Indices starts = starts_of(n, lines);
  if (std::is_sorted(lines.begin(), lines.end()))
    return {std::move(starts), std::move(indices), {}};
  return grouped(std::move(starts), [&](const auto& add) {
    for (std::size_t k = 0; k < lines.size(); ++k)
      add(lines[k], indices[k], static_cast<std::int64_t>(k));
  });
}

Structure::Structure(Compressed rows)
    : n(rows.size()), entries_(rows.starts.back()), by_rows_(std::move(rows)) {
  if (lines_with(by_rows_, std::greater_equal<>()) == 0) return;
  by_rows_ = by_rows_.transposed();
  by_rows_ = by_rows_.transposed();
  if (lines_with(by_rows_, std::equal_to<>()) > 0) link_duplicates();
}

const Compressed& Structure::rows_of(bool transposed) const {
  if (!transposed) return by_rows_;
  // Not `call_once`, whose thread-locals keep this library from being loaded after libstdc++.
  const std::lock_guard lock(columns_mutex_);
  if (by_columns_.starts.empty()) by_columns_ = by_rows_.transposed();
  return by_columns_;
}

/// Leaves the first of each in the rows.
void Structure::link_duplicates() {
  auto& [starts, indices, entries] = by_rows_;
  next_duplicate.assign(entries_, -1);
  std::int64_t kept = 0;
  std::int64_t last = -1;
  for (std::int64_t i = 0; i < n; ++i) {
    for (auto e = std::exchange(starts[i], kept); e < starts[i + 1]; ++e) {
      const std::int64_t entry = entries[e];
      if (kept > starts[i] && indices[e] == indices[kept - 1]) {
        next_duplicate[last] = entry;
      } else {
        indices[kept] = indices[e];
        entries[kept++] = entry;
      }
      last = entry;
    }
  }
  starts[n] = kept;
  indices.resize(kept);
  entries.resize(kept);
}

}  // namespace wherry::detail::sparse
