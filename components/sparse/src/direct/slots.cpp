#include "direct/slots.hpp"

#include <algorithm>

namespace wherry::detail::sparse {
namespace {

// A dense product costs a fraction of an indexed one, but zeros take room on the chip.
constexpr double least_tail_density = 0.75;
constexpr int least_tail_size = 8;

std::vector<int> inverse(const Indices& permutation) {
  std::vector<int> positions(permutation.size());
  for (std::size_t p = 0; p < permutation.size(); ++p)
    positions[permutation[p]] = static_cast<int>(p);
  return positions;
}

bool comes_before(const Slots::Cell& a, const Slots::Cell& b) { return a.index < b.index; }

}  // namespace

Slots::Slots(const Structure& structure, const Ordering& ordering, const KluFactors& factors)
    : position_of_row(inverse(ordering.rows)),
      position_of_column(inverse(ordering.columns)),
      columns_(structure.n),
      rows_(structure.n),
      pivots_(structure.n),
      blocks_(structure.n) {
  const Indices& starts = ordering.block_starts;
  for (std::size_t block = 0; block + 1 < starts.size(); ++block)
    std::fill(blocks_.begin() + starts[block], blocks_.begin() + starts[block + 1], starts[block]);

  Triangle lower;
  Triangle upper;
  factors.extract(lower, upper);
  const Compressed& matrix = structure.rows_of(true);
  Line line;
  for (int j = 0; j < n(); ++j) {
    line.assign(1, {j, 0});
    for (const Triangle* triangle : {&lower, &upper}) {
      for (auto k = triangle->starts[j]; k < triangle->starts[j + 1]; ++k) {
        if (triangle->rows[k] != j) line.push_back({static_cast<int>(triangle->rows[k]), 0});
      }
    }
    const std::int64_t given = ordering.columns[j];
    for (auto k = matrix.starts[given]; k < matrix.starts[given + 1]; ++k) {
      const int i = position_of_row[matrix.indices[k]];
      if (i < block_of(j)) line.push_back({i, 0});
    }
    std::sort(line.begin(), line.end(), comes_before);
    columns_[j] = line;
  }
  choose_tail(starts);
  number_slots();
}

void Slots::choose_tail(const Indices& block_starts) {
  int begin = 0;
  int end = 0;
  for (std::size_t block = 0; block + 1 < block_starts.size(); ++block) {
    if (block_starts[block + 1] - block_starts[block] <= end - begin) continue;
    begin = static_cast<int>(block_starts[block]);
    end = static_cast<int>(block_starts[block + 1]);
  }
  std::vector<int> added_with(n());  // the elements that the tail gains with each pivot
  for (int j = begin; j < end; ++j) {
    for (const Cell& cell : columns_[j]) ++added_with[std::min(cell.index, j)];
  }
  double elements = 0;
  for (int size = 1; size <= end - begin; ++size) {
    elements += added_with[end - size];
    if (size < least_tail_size || elements < least_tail_density * size * size) continue;
    // An odd pitch spreads a column over the banks of on-chip memory and the sets of a cache.
    tail_ = {size, size | 1, end - size};
  }
}

void Slots::number_slots() {
  count_ = tail_.size * tail_.pitch;
  for (int j = 0; j < n(); ++j) {
    for (Cell& cell : columns_[j]) {
      const bool is_dense = is_in_tail(cell.index) && is_in_tail(j);
      cell.slot =
          is_dense ? (cell.index - tail_.position) * tail_.pitch + j - tail_.position : count_++;
      rows_[cell.index].push_back({j, cell.slot});
      if (cell.index == j) pivots_[j] = cell.slot;
    }
  }
}

int Slots::at(int i, int j) const {
  return std::lower_bound(columns_[j].begin(), columns_[j].end(), Cell{i, 0}, comes_before)->slot;
}

}  // namespace wherry::detail::sparse
