#pragma once

// The heat equation on a square plate, in plain Kokkos.

#include <Kokkos_DualView.hpp>
#include <utility>

namespace heat::before {

using Field = Kokkos::DualView<double**, Kokkos::LayoutLeft>;

struct Step {
  Kokkos::View<const double**, Kokkos::LayoutLeft> u;
  Kokkos::View<double**, Kokkos::LayoutLeft> next;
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
  warm_one_half(u.view_host(), n);
  u.modify_host();
  for (int step = 0; step < steps; ++step) {
    u.sync_device();
    const Kokkos::MDRangePolicy<Kokkos::Rank<2>> inside({1, 1}, {n - 1, n - 1});
    Kokkos::parallel_for("step", inside, Step{u.view_device(), next.view_device()});
    next.modify_device();
    std::swap(u, next);
  }
  u.sync_host();
  return u.view_host()(n / 2, n / 2);
}

}  // namespace heat::before
