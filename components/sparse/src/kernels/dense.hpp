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

/// As many columns as the registers allow.
template <class Team>
inline constexpr int panel_width =
    std::is_same_v<typename Team::Value, typename Team::Real> ? 4 : 2;

/// LU in place, with a unit diagonal in L and the reciprocals of the pivots in U.
template <class Team, class Value>
WHERRY_SPARSE_INLINE void factor_dense(const Team& team, const Square<Value>& a) {
  constexpr int width = panel_width<Team>;
  int k = 0;
  for (; k + width <= a.size; k += width) eliminate_panel<width>(team, a, k);
  for (; k < a.size; ++k) eliminate_panel<1>(team, a, k);
}

/// Finds `width` unknowns with one barrier, after the `done` before them. Each thread solves their
/// corner of the triangle for itself.
template <int width, int direction, class Team, class Value, int own>
WHERRY_SPARSE_INLINE void substitute_panel(const Team& team, Share share, const Square<Value>& a,
                                           bool has_pivots, Columns<Value, own> x, int done) {
  const auto at = [&](int step) { return direction > 0 ? done + step : a.size - 1 - done - step; };
  const int rest = a.size - done - width;
  Value known[width][own] = {};
  if (share.rank < rest || share.rank == 0) {
    for (int p = 0; p < width; ++p) {
      for (int c = 0; c < own; ++c) {
        known[p][c] = x[at(p)][c];
        for (int q = 0; q < p; ++q) subtract(known[p][c], a(at(p), at(q)), known[q][c]);
        if (has_pivots) known[p][c] = known[p][c] * a(at(p), at(p));
      }
    }
    WHERRY_SPARSE_ROLLED
    for (int t = share.rank; t < rest; t += share.size) {
      const int i = at(width + t);
      for (int c = 0; c < own; ++c) {
        Value sum = x[i][c];
        for (int p = 0; p < width; ++p) subtract(sum, a(i, at(p)), known[p][c]);
        x[i][c] = sum;
      }
    }
  }
  team.barrier();
  for (int p = 0; p < width && share.rank == 0; ++p) {
    for (int c = 0; c < own; ++c) x[at(p)][c] = known[p][c];
  }
}

/// Solves with the triangle below the diagonal if `direction` is 1, and above it for -1.
template <int direction, class Team, class Value, int own>
WHERRY_SPARSE_INLINE void substitute_dense(const Team& team, Share share, const Square<Value>& a,
                                           bool has_pivots, Columns<Value, own> x) {
  constexpr int width = own > 1 ? 1 : panel_width<Team>;
  int done = 0;
  for (; done + width <= a.size; done += width)
    substitute_panel<width, direction>(team, share, a, has_pivots, x, done);
  for (; width > 1 && done < a.size; ++done)
    substitute_panel<1, direction>(team, share, a, has_pivots, x, done);
  team.barrier();
}

}  // namespace wherry::detail::sparse
