#pragma once

#include "direct/klu.hpp"
#include "kernels/job.hpp"

namespace wherry::detail::sparse {

/// Which elements the factors have, and where each is kept. Rows and columns are positions.
class Slots {
 public:
  struct Cell {
    int index;  // the row in a column, or the column in a row
    int slot;
  };
  using Line = std::vector<Cell>;

  Slots(const Structure& structure, const Ordering& ordering, const KluFactors& factors);

  int n() const { return static_cast<int>(columns_.size()); }
  int count() const { return count_; }
  const DenseTail& tail() const { return tail_; }
  bool is_in_tail(int p) const { return p >= tail_.position && p < tail_.position + tail_.size; }

  /// Each is sorted, and has the elements outside the diagonal blocks too.
  const Line& column(int j) const { return columns_[j]; }
  const Line& row(int i) const { return rows_[i]; }

  int at(int i, int j) const;
  int pivot(int p) const { return pivots_[p]; }

  /// The first position of the diagonal block that holds `p`.
  int block_of(int p) const { return blocks_[p]; }

  std::vector<int> position_of_row;
  std::vector<int> position_of_column;

 private:
  void choose_tail(const Indices& block_starts);
  void number_slots();

  std::vector<Line> columns_;
  std::vector<Line> rows_;
  std::vector<int> pivots_;
  std::vector<int> blocks_;
  DenseTail tail_;
  int count_ = 0;
};

}  // namespace wherry::detail::sparse
