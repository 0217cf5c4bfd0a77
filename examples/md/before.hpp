#pragma once

// Molecular dynamics by velocity Verlet over a neighbour list, in plain Kokkos.

#include "crystal.hpp"

namespace md::before {

template <class Exec>
struct Drift {
  Kokkos::View<Vector*, Exec> x, v;
  Kokkos::View<const Vector*, Exec> listed_at;
  Kokkos::View<const double*, Exec> fx, fy, fz;
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& farthest) const {
    v(i) = kicked(v(i), fx(i), fy(i), fz(i));
    x(i) = x(i) + v(i) * time_step;
    farthest = fmax(farthest, (x(i) - listed_at(i)).squared());
  }
};

template <class Exec>
struct EnterCell {
  Box box;
  Kokkos::View<Vector*, Exec> x;
  Kokkos::View<int*, Exec> starts, places;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    x(i) = box.wrapped(x(i));
    places(i) = Kokkos::atomic_fetch_add(&starts(box.cell_of(x(i))), 1);
  }
};

template <class Exec>
struct CountsToStarts {
  Kokkos::View<int*, Exec> starts;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, int& sum, bool is_final) const {
    const int count = starts(cell);
    if (is_final) starts(cell) = sum;
    sum += count;
  }
};

template <class Exec>
struct SortByCell {
  Box box;
  Kokkos::View<const Vector*, Exec> x;
  Kokkos::View<const int*, Exec> starts, places;
  Kokkos::View<int*, Exec> members;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    members(starts(box.cell_of(x(i))) + places(i)) = static_cast<int>(i);
  }
};

template <class Exec>
struct ListNeighbours {
  Box box;
  Kokkos::View<const Vector*, Exec> x;
  Kokkos::View<const int*, Exec> starts, members;
  Kokkos::View<int**, Exec> list;
  Kokkos::View<int*, Exec> counts;
  KOKKOS_FUNCTION void operator()(std::int64_t i, int& most) const {
    counts(i) = list_neighbours(i, box, x, starts, members, list);
    if (counts(i) > most) most = counts(i);
  }
};

template <class Exec>
struct PairForces {
  Box box;
  Kokkos::View<const Vector*, Exec> x;
  Kokkos::View<const int**, Exec> list;
  Kokkos::View<const int*, Exec> counts;
  Kokkos::View<double*, Exec> fx, fy, fz, energy;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const Force force = force_on(i, box, x, list, counts(i));
    fx(i) = force.x;
    fy(i) = force.y;
    fz(i) = force.z;
    energy(i) = force.energy;
  }
};

template <class Exec>
struct Kick {
  Kokkos::View<Vector*, Exec> v;
  Kokkos::View<const double*, Exec> fx, fy, fz;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    v(i) = kicked(v(i), fx(i), fy(i), fz(i));
  }
};

template <class Exec>
struct AtomEnergies {
  Kokkos::View<const Vector*, Exec> v;
  Kokkos::View<const double*, Exec> energy;
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& kinetic, double& potential) const {
    kinetic += 0.5 * v(i).squared();
    potential += energy(i);
  }
};

template <class Exec = Kokkos::DefaultExecutionSpace>
class Simulation {
 public:
  explicit Simulation(const Crystal& start) : box_(start.box), atoms_(0, start.positions.size()) {
    using Given = Kokkos::View<const Vector*, Kokkos::HostSpace>;
    Kokkos::deep_copy(x_, Given(start.positions.data(), n_));
    Kokkos::deep_copy(v_, Given(start.velocities.data(), n_));
    build_list();
    find_forces();
  }

  void step() {
    double farthest = 0;
    Kokkos::parallel_reduce("drift", atoms_, Drift<Exec>{x_, v_, listed_at_, fx_, fy_, fz_},
                            Kokkos::Max<double>(farthest));
    if (outruns_list(farthest)) build_list();
    find_forces();
    Kokkos::parallel_for("kick", atoms_, Kick<Exec>{v_, fx_, fy_, fz_});
  }

  /// Calls `write(energies, positions)` on the host.
  template <class Write>
  void output(const Write& write) const {
    Energies sums;
    Kokkos::parallel_reduce("energies", atoms_, AtomEnergies<Exec>{v_, energy_}, sums.kinetic,
                            sums.potential);
    Kokkos::deep_copy(host_x_, x_);
    write(sums, host_x_);
  }

 private:
  using Range = Kokkos::RangePolicy<Exec>;

  void build_list() {
    Kokkos::deep_copy(Exec{}, starts_, 0);
    Kokkos::parallel_for("enter", atoms_, EnterCell<Exec>{box_, x_, starts_, places_});
    Kokkos::parallel_scan("starts", Range(0, starts_.size()), CountsToStarts<Exec>{starts_});
    Kokkos::parallel_for("sort", atoms_, SortByCell<Exec>{box_, x_, starts_, places_, members_});
    Kokkos::deep_copy(Exec{}, listed_at_, x_);
    for (int most = 0;; Kokkos::realloc(list_, n_, most + most / 4)) {
      Kokkos::parallel_reduce("list", atoms_,
                              ListNeighbours<Exec>{box_, x_, starts_, members_, list_, counts_},
                              Kokkos::Max<int>(most));
      if (most <= list_.extent_int(1)) return;
    }
  }

  void find_forces() {
    Kokkos::parallel_for("forces", atoms_,
                         PairForces<Exec>{box_, x_, list_, counts_, fx_, fy_, fz_, energy_});
  }

  Box box_;
  Range atoms_;
  std::size_t n_ = atoms_.end();
  Kokkos::View<Vector*, Exec> x_{"x", n_}, v_{"v", n_}, listed_at_{"listed at", n_};
  decltype(Kokkos::create_mirror_view(x_)) host_x_ = Kokkos::create_mirror_view(x_);
  Kokkos::View<double*, Exec> fx_{"fx", n_}, fy_{"fy", n_}, fz_{"fz", n_}, energy_{"energy", n_};
  Kokkos::View<int*, Exec> starts_{"starts", std::size_t(box_.cell_count() + 1)};
  Kokkos::View<int*, Exec> places_{"places", n_}, members_{"members", n_}, counts_{"counts", n_};
  Kokkos::View<int**, Exec> list_{"list", n_, 0};
};

}  // namespace md::before
