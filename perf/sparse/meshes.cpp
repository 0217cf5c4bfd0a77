#include "meshes.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace perf {
namespace {

/// `lower` and `upper` are the entries on the two sides of the diagonal.
Workload<double> stencil(int side, int dimensions, double lower, double diagonal, double upper) {
  const int steps[] = {1, side, side * side, side * side * side};
  Workload<double> work;
  work.n = steps[dimensions];
  work.batch = 1;
  work.b.assign(work.n, 1);
  work.rows.reserve(work.n * (2 * std::size_t(dimensions) + 1));
  work.values.reserve(work.rows.capacity());
  work.starts.push_back(0);
  const auto add = [&](int row, double value) {
    work.rows.push_back(row);
    work.values.push_back(value);
  };
  for (int j = 0; j < work.n; ++j) {
    for (int axis = dimensions - 1; axis >= 0; --axis) {
      if (j / steps[axis] % side > 0) add(j - steps[axis], upper);
    }
    add(j, diagonal);
    for (int axis = 0; axis < dimensions; ++axis) {
      if (j / steps[axis] % side < side - 1) add(j + steps[axis], lower);
    }
    work.starts.push_back(static_cast<int>(work.rows.size()));
  }
  return work;
}

/// Numbers the unknowns of `stokes`, and gives -1 for those that are fixed.
struct TaylorHood {
  int cells;

  int inner() const { return 2 * cells - 1; }
  int velocity(int axis, int x, int y) const {
    const bool is_wall = std::min(x, y) == 0 || std::max(x, y) == 2 * cells;
    return is_wall ? -1 : (axis * inner() + y - 1) * inner() + x - 1;
  }
  int pressure(int x, int y) const {
    return x + y == 0 ? -1 : 2 * inner() * inner() + y * (cells + 1) + x - 1;
  }
};

using Columns = std::vector<std::map<int, double>>;

void add_cell(const TaylorHood& mesh, int x, int y, Columns& columns) {
  // Along one axis of a cell of length 1: quadratic by quadratic, and linear by quadratic.
  constexpr double stiffness[3][3] = {{7, -8, 1}, {-8, 16, -8}, {1, -8, 7}};  // in thirds
  constexpr double mass[3][3] = {{4, 2, -1}, {2, 16, 2}, {-1, 2, 4}};         // in thirtieths
  constexpr double mixed[2][3] = {{1, 2, 0}, {0, 2, 1}};                      // in sixths
  constexpr double slope[2][3] = {{-5, 4, 1}, {-1, -4, 5}};                   // in sixths
  const auto add = [&](int row, int column, double value) {
    if (row >= 0 && column >= 0) columns[column][row] += value;
  };
  for (int unknown = 0; unknown < 18; ++unknown) {
    const int axis = unknown / 9;
    const int i = unknown % 3;
    const int j = unknown / 3 % 3;
    const int own = mesh.velocity(axis, 2 * x + i, 2 * y + j);
    for (int node = 0; node < 9; ++node) {
      const int k = node % 3;
      const int l = node / 3;
      add(mesh.velocity(axis, 2 * x + k, 2 * y + l), own,
          (stiffness[k][i] * mass[l][j] + mass[k][i] * stiffness[l][j]) / 90);
      if (k == 2 || l == 2) continue;
      const double divergence = axis == 0 ? slope[k][i] * mixed[l][j] : mixed[k][i] * slope[l][j];
      add(mesh.pressure(x + k, y + l), own, -divergence / 36 / mesh.cells);
      add(own, mesh.pressure(x + k, y + l), -divergence / 36 / mesh.cells);
    }
  }
}

}  // namespace

Workload<double> convection_diffusion(int side, int dimensions) {
  return stencil(side, dimensions, -1.1, 2 * dimensions, -0.9);
}

Workload<double> helmholtz(int side) {
  Workload<double> work = stencil(side, 2, -1, 4 - std::pow(2 * M_PI / 12, 2), -1);
  work.b.assign(work.n, 0);
  work.b[side / 3 * side + side / 5] = 1;
  return work;
}

Workload<double> stokes(int cells) {
  const TaylorHood mesh{cells};
  Workload<double> work;
  work.n = mesh.pressure(cells, cells) + 1;
  work.batch = 1;
  Columns columns(work.n);
  for (int cell = 0; cell < cells * cells; ++cell)
    add_cell(mesh, cell % cells, cell / cells, columns);
  work.starts.push_back(0);
  for (const auto& column : columns) {
    for (const auto& [row, value] : column) {
      if (value == 0) continue;
      work.rows.push_back(row);
      work.values.push_back(value);
    }
    work.starts.push_back(static_cast<int>(work.rows.size()));
  }
  work.b.resize(work.n);
  for (int y = 1; y < 2 * cells; ++y) {
    for (int x = 1; x < 2 * cells; ++x)
      work.b[mesh.velocity(0, x, y)] = y / std::pow(2.0 * cells, 3);
  }
  return work;
}

Workload<double> drifting(Workload<double> work, std::int64_t batch) {
  work.batch = batch;
  work.values.resize(batch * work.entries());
  for (std::int64_t k = 1; k < batch; ++k) {
    for (int j = 0; j < work.n; ++j) {
      for (int e = work.starts[j]; e < work.starts[j + 1]; ++e) {
        const std::int64_t at = k * work.entries() + e;
        const double growth = work.rows[e] == j ? 1e-6 * scatter(at) : 0;
        work.values[at] = work.values[at - work.entries()] * (1 + growth);
      }
    }
  }
  return work;
}

}  // namespace perf
