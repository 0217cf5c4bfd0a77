#pragma once

// Lennard-Jones atoms in a periodic cube, in reduced units. The arrays here are whatever indexes
// like a View, so the plain Kokkos code and its port share this file.

#include <Kokkos_Core.hpp>
#include <cmath>

namespace md {

inline constexpr double cutoff = 2.5;
inline constexpr double skin = 0.4;  // a list holds the neighbours this far beyond the cutoff
inline constexpr double time_step = 0.005;

struct Vector {
  double x, y, z;

  KOKKOS_FUNCTION Vector operator+(const Vector& b) const { return {x + b.x, y + b.y, z + b.z}; }
  KOKKOS_FUNCTION Vector operator-(const Vector& b) const { return {x - b.x, y - b.y, z - b.z}; }
  KOKKOS_FUNCTION Vector operator*(double a) const { return {a * x, a * y, a * z}; }
  KOKKOS_FUNCTION double squared() const { return x * x + y * y + z * z; }
};

/// What its neighbours do to an atom, and its half of the pairs' energy.
struct Force {
  double x, y, z, energy;
};

struct Energies {
  double kinetic = 0;
  double potential = 0;
};

/// The cube, divided into at least three cells a side, each at least as wide as a list's reach.
struct Box {
  double side;
  int cells;

  explicit Box(double length) : side(length), cells(static_cast<int>(length / (cutoff + skin))) {}

  int cell_count() const { return cells * cells * cells; }

  KOKKOS_FUNCTION Vector wrapped(const Vector& at) const {
    return at - Vector{floor(at.x / side), floor(at.y / side), floor(at.z / side)} * side;
  }

  /// From the nearest image of `b` to `a`.
  KOKKOS_FUNCTION Vector separation(const Vector& a, const Vector& b) const {
    return {nearest(a.x - b.x), nearest(a.y - b.y), nearest(a.z - b.z)};
  }

  /// The cell of a wrapped position, or the one so many cells along from it.
  KOKKOS_FUNCTION int cell_of(const Vector& at, int dx = 0, int dy = 0, int dz = 0) const {
    return (layer(at.z, dz) * cells + layer(at.y, dy)) * cells + layer(at.x, dx);
  }

 private:
  KOKKOS_FUNCTION double nearest(double d) const {
    if (d > 0.5 * side) return d - side;
    return d < -0.5 * side ? d + side : d;
  }
  KOKKOS_FUNCTION int layer(double at, int offset) const {
    return (static_cast<int>(at * (cells / side)) + offset + cells) % cells;
  }
};

/// Two atoms that each move this far may have come within the cutoff unlisted.
inline bool outruns_list(double squared_distance) { return squared_distance > skin * skin / 4; }

KOKKOS_INLINE_FUNCTION Vector kicked(const Vector& velocity, double fx, double fy, double fz) {
  return velocity + Vector{fx, fy, fz} * (0.5 * time_step);
}

KOKKOS_INLINE_FUNCTION void add_pair(Force& force, const Vector& d) {
  const double r2 = d.squared();
  if (r2 >= cutoff * cutoff) return;
  const double inverse2 = 1 / r2;
  const double inverse6 = inverse2 * inverse2 * inverse2;
  const Vector push = d * (48 * inverse6 * (inverse6 - 0.5) * inverse2);
  force = {force.x + push.x, force.y + push.y, force.z + push.z,
           force.energy + 2 * inverse6 * (inverse6 - 1)};
}

template <class Positions, class List>
KOKKOS_FUNCTION Force force_on(std::int64_t i, const Box& box, const Positions& x, const List& list,
                               int count) {
  const Vector own = x(i);
  Force force{};
  for (int k = 0; k < count; ++k) add_pair(force, box.separation(own, x(list(i, k))));
  return force;
}

/// Fills row `i` of the list as far as it has room, and returns how many neighbours there are. The
/// atoms of cell `c` are those of `members` from `starts(c)` to `starts(c + 1)`.
template <class Positions, class Indices, class List>
KOKKOS_FUNCTION int list_neighbours(std::int64_t i, const Box& box, const Positions& x,
                                    const Indices& starts, const Indices& members,
                                    const List& list) {
  const Vector own = x(i);
  const int room = list.extent_int(1);
  int count = 0;
  for (int around = 0; around < 27; ++around) {
    const int cell = box.cell_of(own, around % 3 - 1, around / 3 % 3 - 1, around / 9 - 1);
    const int end = starts(cell + 1);
    for (int at = starts(cell); at < end; ++at) {
      const int j = members(at);
      const double r2 = box.separation(own, x(j)).squared();
      if (j == i || r2 >= (cutoff + skin) * (cutoff + skin)) continue;
      if (count < room) list(i, count) = j;
      ++count;
    }
  }
  return count;
}

}  // namespace md
