#pragma once

// The heat equation on a square plate, ported to Wherry.

#include <utility>
#include <wherry/wherry.hpp>

namespace heat::after {

using Field = wherry::Array<double**, Kokkos::LayoutLeft>;

struct Step {
  wherry::In<double**, Kokkos::LayoutLeft> u;
  wherry::InOut<double**, Kokkos::LayoutLeft> next;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t j) const {
    next(i, j) =
        u(i, j) + 0.25 * (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1) - 4 * u(i, j));
  }
};

template <class Plate>
void warm_one_half(const Plate& plate, int n) {
  for (int j = 1; j < n / 2; ++j) {
    for (int i = 1; i < n - 1; ++i) plate(i, j) = 100;
  }
}

/// Returns the temperature beside the middle of the plate.
inline double solve(int n, int steps) {
  Field u("u", n, n);
  Field next("next", n, n);
  warm_one_half(u.host_write(), n);
  for (int step = 0; step < steps; ++step) {
    const wherry::MDRange<2> inside{{1, 1}, {n - 1, n - 1}};
    wherry::parallel_for("step", inside, Step{u, next});
    std::swap(u, next);
  }
  return u.host_read()(n / 2, n / 2);
}

}  // namespace heat::after
