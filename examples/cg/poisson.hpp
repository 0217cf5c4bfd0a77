#pragma once

#include <vector>

namespace cg {

/// The five-point Laplacian on a square grid, in compressed rows.
struct Poisson {
  explicit Poisson(int side) : n(side * side) {
    const auto add = [&](bool exists, int column, double value) {
      if (!exists) return;
      columns.push_back(column);
      values.push_back(value);
    };
    for (int row = 0; row < n; ++row) {
      add(row >= side, row - side, -1);
      add(row % side > 0, row - 1, -1);
      add(true, row, 4);
      add(row % side + 1 < side, row + 1, -1);
      add(row + side < n, row + side, -1);
      starts.push_back(static_cast<int>(columns.size()));
    }
  }

  int n;
  std::vector<int> starts{0};
  std::vector<int> columns;
  std::vector<double> values;
};

}  // namespace cg
