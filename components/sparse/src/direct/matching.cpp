// An assignment problem on the entries' logarithms, solved by shortest augmenting paths. The scales
// are its dual variables.

#include "direct/matching.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <queue>
#include <tuple>

namespace wherry::detail::sparse {
namespace {

using Cost = std::int64_t;
constexpr Cost unreachable = std::numeric_limits<Cost>::max() / 4;
constexpr int fraction_bits = 10;
constexpr std::int64_t none = -1;

/// Minus the logarithm, from a double's own bits. So a power of two shifts it exactly.
Cost cost_of(double size) {
  std::int64_t bits = 0;
  std::memcpy(&bits, &size, sizeof bits);
  return size > 0 && std::isfinite(size)
             ? (Cost{1023} << fraction_bits) - (bits >> (52 - fraction_bits))
             : unreachable;
}

class Assignment {
 public:
  Assignment(const Compressed& columns, const std::vector<double>& sizes)
      : columns_(columns),
        n_(columns.size()),
        costs_(sizes.size()),
        of_rows_(n_, unreachable),
        of_columns_(n_, unreachable),
        row_of_(n_, none),
        column_of_(n_, none),
        work_left_(200 * static_cast<std::int64_t>(sizes.size())) {
    std::transform(sizes.begin(), sizes.end(), costs_.begin(), cost_of);
    for (std::size_t e = 0; e < costs_.size(); ++e)
      of_rows_[columns.indices[e]] = std::min(of_rows_[columns.indices[e]], costs_[e]);
    least_of_rows_ = of_rows_;
    for (std::int64_t j = 0; j < n_; ++j) match_cheaply(j);
    // A failure means that the matrix is singular, or that the search costs more than it can save.
    for (std::int64_t j = 0; j < n_ && (row_of_[j] != none || augment(j));) ++j;
  }

  Indices permutation() const {
    Indices rows = row_of_;
    std::int64_t spare = 0;
    for (std::int64_t& row : rows) {
      if (row != none) continue;
      while (column_of_[spare] != none) ++spare;
      row = spare++;
    }
    return rows;
  }

  /// Long chains would take the scales out of range.
  double scale_of_row(std::int64_t i) const {
    const Cost cost = std::max(of_rows_[i], least_of_rows_[i] - (Cost{300} << fraction_bits));
    return std::ldexp(1.0, static_cast<int>(std::clamp<Cost>(cost >> fraction_bits, -1000, 1000)));
  }

 private:
  /// Calls `visit(row, cost)` for a column's nonzeros, with the row's dual variable taken off.
  template <class Visit>
  void along_column(std::int64_t j, const Visit& visit) const {
    for (auto e = columns_.starts[j]; e < columns_.starts[j + 1]; ++e) {
      const std::int64_t i = columns_.indices[e];
      if (costs_[e] != unreachable) visit(i, costs_[e] - of_rows_[i]);
    }
  }

  void match_cheaply(std::int64_t j) {
    Cost& least = of_columns_[j];
    along_column(j, [&](std::int64_t /*i*/, Cost cost) { least = std::min(least, cost); });
    along_column(j, [&](std::int64_t i, Cost cost) {
      if (cost == least && column_of_[i] == none && (row_of_[j] == none || i == j)) row_of_[j] = i;
    });
    if (row_of_[j] != none) column_of_[row_of_[j]] = j;
  }

  /// Dijkstra's search from an unmatched column to the nearest unmatched row.
  bool augment(std::int64_t start) {
    distances_.resize(n_, unreachable);
    came_from_.resize(n_);
    // Among equal distances, the first found comes first, which keeps the search local.
    using Reached = std::tuple<Cost, std::size_t, std::int64_t>;
    std::priority_queue<Reached, std::vector<Reached>, std::greater<>> queue;
    Indices touched;
    Indices settled;
    std::int64_t end = none;
    Cost length = unreachable;
    const auto leave = [&](std::int64_t j, Cost so_far) {
      work_left_ -= columns_.starts[j + 1] - columns_.starts[j];
      along_column(j, [&](std::int64_t i, Cost cost) {
        const Cost distance = so_far + cost - of_columns_[j];
        if (distance >= std::min(length, distances_[i])) return;
        distances_[i] = distance;
        came_from_[i] = j;
        touched.push_back(i);
        if (column_of_[i] != none)
          return static_cast<void>(queue.emplace(distance, touched.size(), i));
        end = i;
        length = distance;
      });
    };
    leave(start, 0);
    while (!queue.empty() && std::get<0>(queue.top()) < length) {
      const auto [distance, order, i] = queue.top();
      queue.pop();
      if (distance > distances_[i]) continue;
      settled.push_back(i);
      leave(column_of_[i], distance);
    }
    if (end == none) return false;

    of_columns_[start] += length;
    for (const std::int64_t i : settled) {
      of_rows_[i] -= length - distances_[i];
      of_columns_[column_of_[i]] += length - distances_[i];
    }
    for (std::int64_t i = end; i != none; std::swap(i, row_of_[came_from_[i]]))
      column_of_[i] = came_from_[i];
    for (const std::int64_t i : touched) distances_[i] = unreachable;
    return work_left_ > 0;
  }

  const Compressed& columns_;
  std::int64_t n_;
  std::vector<Cost> costs_;
  std::vector<Cost> of_rows_;  // the dual variables
  std::vector<Cost> of_columns_;
  std::vector<Cost> least_of_rows_;
  Indices row_of_;
  Indices column_of_;
  std::vector<Cost> distances_;  // of rows
  Indices came_from_;
  std::int64_t work_left_;
};

}  // namespace

Matching::Matching(const Compressed& columns, const std::vector<double>& sizes) {
  const Assignment assignment(columns, sizes);
  row_of_column = assignment.permutation();
  row_scales.resize(row_of_column.size());
  for (std::size_t i = 0; i < row_scales.size(); ++i)
    row_scales[i] = assignment.scale_of_row(static_cast<std::int64_t>(i));
}

}  // namespace wherry::detail::sparse
