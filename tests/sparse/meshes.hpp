#pragma once

#include "sparse/systems.hpp"

/// The finite-difference stencil on `side` points along each of `dimensions` axes.
inline Places mesh(int side, int dimensions) {
  Places places{dimensions == 1   ? side
                : dimensions == 2 ? side * side
                                  : side * side * side,
                {},
                {}};
  for (int i = 0; i < places.n; ++i) {
    places.add(i, i);
    for (int axis = 0, step = 1; axis < dimensions; ++axis, step *= side) {
      if (i / step % side > 0) places.add(i, i - step);
      if (i / step % side < side - 1) places.add(i, i + step);
    }
  }
  return places;
}

/// Systems with random right-hand sides, whose matrices have the three values on, below and above
/// the diagonal.
template <class T>
Systems<T> stencil(const Places& places, T on, T below, T above, Index batch = 1, Index rhs = 1) {
  Systems<T> systems(places, batch, rhs);
  for (Index k = 0; k < batch; ++k) {
    for (Index e = 0; e < places.entries(); ++e) {
      const int gap = places.columns[e] - places.rows[e];
      systems.value(k, e) = gap == 0 ? on : gap < 0 ? below : above;
    }
  }
  return systems;
}

inline Systems<double> poisson(int side, Index batch = 1, Index rhs = 1) {
  return stencil<double>(mesh(side, 2), 4, -1, -1, batch, rhs);
}

/// Stokes flow in a staggered cube. Each cell has a pressure, and a velocity on three faces.
inline Systems<double> stokes(int side, bool stores_zeros) {
  const int cells = side * side * side;
  const int steps[] = {1, side, side * side};
  Places places{4 * cells, {}, {}};
  Reals values;
  const auto link = [&](int i, int j, double value) {
    places.add(i, j);
    if (i != j) places.add(j, i);
    values.resize(places.entries(), value);
  };
  for (int u = 0; u < 3 * cells; ++u) {
    const int pressure = 3 * cells + u % cells;
    link(u, u, 6);
    link(u, pressure, 1);
    for (const int step : steps) {
      if (u % cells / step % side == 0) continue;
      link(u, u - step, -1);
      if (step == steps[u / cells]) link(u, pressure - step, -1);
    }
  }
  for (int p = 3 * cells; p < places.n && stores_zeros; ++p) link(p, p, 0);
  Systems<double> systems = stencil<double>(places, 0, 0, 0);
  systems.values = values;
  return systems;
}

/// The direct method that takes large systems one by one.
inline Method method_for_one_system(Space space) {
  return space == Space::cuda && wherry::detail::config::has_cudss ? Method::cudss : Method::klu;
}

template <class T>
Report solve_with(Space space, Systems<T>& systems, const wherry::sparse::Options& options) {
  return Solver<T>(systems.places.pattern(), options)
      .factor_solve(space, systems.values_in(), systems.b_in(), systems.x_out());
}
