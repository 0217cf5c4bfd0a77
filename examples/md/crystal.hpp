#pragma once

// The start of the usual melt: a face-centred cubic crystal of density 0.8442 at temperature 1.44.

#include <random>
#include <vector>

#include "physics.hpp"

namespace md {

struct Crystal {
  Box box;
  std::vector<Vector> positions;
  std::vector<Vector> velocities;
};

/// Four atoms in each of `units`³ cubes. It takes six units for a box of three cells.
inline Crystal crystal(int units) {
  const double spacing = std::cbrt(4 / 0.8442);
  Crystal made{Box(units * spacing), {}, {}};
  std::mt19937 random(1);
  std::normal_distribution<double> speed(0, std::sqrt(1.44));
  const Vector basis[] = {{0, 0, 0}, {0.5, 0.5, 0}, {0.5, 0, 0.5}, {0, 0.5, 0.5}};
  for (int unit = 0; unit < units * units * units; ++unit) {
    const int place[] = {unit % units, unit / units % units, unit / units / units};
    const Vector corner{place[0] + 0.25, place[1] + 0.25, place[2] + 0.25};
    for (const Vector& offset : basis) {
      made.positions.push_back((corner + offset) * spacing);
      made.velocities.push_back({speed(random), speed(random), speed(random)});
    }
  }
  return made;
}

}  // namespace md
