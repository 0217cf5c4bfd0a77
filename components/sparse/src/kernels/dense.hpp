#pragma once

// The dense tail of the factors, which needs no indices.

#include "kernels/steps.hpp"

namespace wherry::detail::sparse {

template <class Value>
struct Square {
  Value* data;
  int size;
  int row_pitch;
  int column_pitch;

  WHERRY_SPARSE_INLINE Value& operator()(int i, int j) const {
    return data[i * row_pitch + j * column_pitch];
  }
};

/// A team's threads in rows of sixteen.
struct Tiling {
  WHERRY_SPARSE_INLINE explicit Tiling(Share all)
      : rows{all.rank >> 4, (all.size + 15) >> 4},
        columns{all.rank & 15, all.size < 16 ? all.size : 16} {}

  Share rows;
  Share columns;
};

/// Takes the products of `width` pivots, from `k` on, from the rows and columns after them.
template <int width, class Team, class Value>
WHERRY_SPARSE_INLINE void update_trailing(const Team& team, const Square<Value>& a, int k) {
  const Tiling tiling(team.all());
  const int across = tiling.columns.size;
  for (int j = k + width + tiling.columns.rank; j < a.size; j += 2 * across) {
    const bool has_second = j + across < a.size;
    const int second = has_second ? j + across : j;
    Value upper[2][width];
    for (int p = 0; p < width; ++p) {
      upper[0][p] = a(k + p, j);
      upper[1][p] = a(k + p, second);
    }
    for (int i = k + width + tiling.rows.rank; i < a.size; i += tiling.rows.size) {
      team.look_ahead();
      Value sums[2] = {a(i, j), a(i, second)};
      for (int p = 0; p < width; ++p) {
        const Value lower = a(i, k + p);
        subtract(sums[0], lower, upper[0][p]);
        subtract(sums[1], lower, upper[1][p]);
      }
      a(i, j) = sums[0];
      if (has_second) a(i, second) = sums[1];
    }
  }
}

/// Eliminates `width` pivots with two barriers. Each thread factors their corner for itself.
template <int width, class Team, class Value>
WHERRY_SPARSE_INLINE void eliminate_panel(const Team& team, const Square<Value>& a, int k) {
  const Share share = team.all();
  const int rest = a.size - k - width;
  Value corner[width][width] = {};
  if (share.rank == 0 || share.rank < 2 * rest) {
    for (int p = 0; p < width * width; ++p)
      corner[p / width][p % width] = a(k + p / width, k + p % width);
    for (int p = 0; p < width; ++p) {
      corner[p][p] = reciprocal(corner[p][p]);
      for (int i = p + 1; i < width; ++i) {
        corner[i][p] = corner[i][p] * corner[p][p];
        for (int j = p + 1; j < width; ++j) subtract(corner[i][j], corner[i][p], corner[p][j]);
      }
    }
  }
  for (int t = share.rank; t < 2 * rest; t += share.size) {
    Value line[width];
    if (t < rest) {
      for (int p = 0; p < width; ++p) {
        line[p] = a(k + width + t, k + p);
        for (int q = 0; q < p; ++q) subtract(line[p], line[q], corner[q][p]);
        a(k + width + t, k + p) = line[p] = line[p] * corner[p][p];
      }
    } else {
      for (int p = 0; p < width; ++p) {
        line[p] = a(k + p, k + width + t - rest);
        for (int q = 0; q < p; ++q) subtract(line[p], corner[p][q], line[q]);
        a(k + p, k + width + t - rest) = line[p];
      }
    }
  }
  team.barrier();
  if (share.rank == 0) {
    for (int p = 0; p < width * width; ++p)
      a(k + p / width, k + p % width) = corner[p / width][p % width];
  }
  update_trailing<width>(team, a, k);
  team.barrier();
}

/// LU in place, with a unit diagonal in L and the reciprocals of the pivots in U.
template <class Team, class Value>
WHERRY_SPARSE_INLINE void factor_dense(const Team& team, const Square<Value>& a) {
  constexpr int width = std::is_same_v<Value, typename Team::Real> ? 4 : 2;  // for the registers
  int k = 0;
  for (; k + width <= a.size; k += width) eliminate_panel<width>(team, a, k);
  for (; k < a.size; ++k) eliminate_panel<1>(team, a, k);
}

/// Solves with the triangle below the diagonal if `direction` is 1, and above it for -1.
template <int direction, class Team, class Value, int own>
WHERRY_SPARSE_INLINE void substitute_dense(const Team& team, Share share, const Square<Value>& a,
                                           bool has_pivots, Columns<Value, own> x) {
  for (int left = a.size - 1; left > 0; --left) {
    const int k = direction > 0 ? a.size - 1 - left : left;
    if (share.rank < left) {
      Value known[own];
      for (int c = 0; c < own; ++c) known[c] = has_pivots ? x[k][c] * a(k, k) : x[k][c];
      WHERRY_SPARSE_ROLLED
      for (int t = share.rank; t < left; t += share.size) {
        const int i = k + direction * (t + 1);
        for (int c = 0; c < own; ++c) subtract(x[i][c], a(i, k), known[c]);
      }
    }
    team.barrier();
  }
  if (!has_pivots) return;
  for (int k = share.rank; k < a.size; k += share.size) {
    for (int c = 0; c < own; ++c) x[k][c] = x[k][c] * a(k, k);
  }
  team.barrier();
}

}  // namespace wherry::detail::sparse
