#pragma once

#include "direct/tables.hpp"

namespace wherry::detail::sparse {

struct Product {
  int left;   // a slot of the factors
  int right;  // in the data that the program changes
};

/// Turns a sequence of updates into levels of steps, each as early as its operands allow.
class Schedule {
 public:
  /// The data has `size` elements, and is the factors themselves if the program makes those.
  Schedule(int size, bool makes_factors)
      : written_(size), read_(size), makes_factors_(makes_factors) {}

  /// As for a `Step`, with any number of products. Leaves the list empty.
  void update(int target, std::vector<Product>& products, int scale);

  bool writes(int element) const { return written_[element] > 0; }

  Program finish(Tables& tables) const;

 private:
  int factor_level(int slot) const { return makes_factors_ && slot >= 0 ? written_[slot] : 0; }
  int level_of(const Product& product) const;
  void add_step(int target, const Product* products, int count, int scale);

  std::vector<Step> steps_;
  std::vector<int> levels_;   // of each step, from 1
  std::vector<int> written_;  // the last level to write each element
  std::vector<int> read_;
  bool makes_factors_;
};

}  // namespace wherry::detail::sparse
