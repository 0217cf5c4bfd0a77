#pragma once

// Molecular dynamics by velocity Verlet over a neighbour list, ported to Wherry.

#include <wherry/wherry.hpp>

#include "crystal.hpp"

namespace md::after {

/// A View's type says that it has no gaps. Saying so here saves a multiplication for each
/// neighbour.
template <class T>
using Gathered = wherry::In<T*, Kokkos::LayoutRight>;

struct Drift {
  wherry::InOut<Vector*> x, v;
  wherry::In<Vector*> listed_at;
  wherry::In<double*> fx, fy, fz;
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& farthest) const {
    v(i) = kicked(v(i), fx(i), fy(i), fz(i));
    x(i) = x(i) + v(i) * time_step;
    farthest = fmax(farthest, (x(i) - listed_at(i)).squared());
  }
};

struct EnterCell {
  Box box;
  wherry::InOut<Vector*> x;
  wherry::InOut<int*> starts;
  wherry::Overwrite<int*> places;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    x(i) = box.wrapped(x(i));
    places(i) = Kokkos::atomic_fetch_add(&starts(box.cell_of(x(i))), 1);
  }
};

struct CountsToStarts {
  wherry::InOut<int*> starts;
  KOKKOS_FUNCTION void operator()(std::int64_t cell, int& sum, bool is_final) const {
    const int count = starts(cell);
    if (is_final) starts(cell) = sum;
    sum += count;
  }
};

struct SortByCell {
  Box box;
  wherry::In<Vector*> x;
  wherry::In<int*> starts, places;
  wherry::Overwrite<int*> members;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    members(starts(box.cell_of(x(i))) + places(i)) = static_cast<int>(i);
  }
};

template <class Layout>
struct ListNeighbours {
  Box box;
  Gathered<Vector> x;
  Gathered<int> starts, members;
  wherry::InOut<int**, Layout> list;  // not Overwrite, since the end of each row stays unwritten
  wherry::Overwrite<int*> counts;
  KOKKOS_FUNCTION void operator()(std::int64_t i, int& most) const {
    counts(i) = list_neighbours(i, box, x, starts, members, list);
    if (counts(i) > most) most = counts(i);
  }
};

template <class Layout>
struct PairForces {
  Box box;
  Gathered<Vector> x;
  wherry::In<int**, Layout> list;
  KOKKOS_FUNCTION Force operator()(std::int64_t i, int count) const {
    return force_on(i, box, x, list, count);
  }
};

struct Kick {
  KOKKOS_FUNCTION Vector operator()(const Vector& v, double fx, double fy, double fz) const {
    return kicked(v, fx, fy, fz);
  }
};

struct AtomEnergies {
  KOKKOS_FUNCTION Energies operator()(const Vector& v, double energy) const {
    return {0.5 * v.squared(), energy};
  }
};

/// `Layout` is that of the neighbour list. Any is right on every space, but each has a faster one.
template <class Layout = Kokkos::DefaultExecutionSpace::array_layout>
class Simulation {
 public:
  explicit Simulation(const Crystal& start)
      : box_(start.box), x_("x", start.positions), v_("v", start.velocities) {
    build_list();
    find_forces();
  }

  void step() {
    const auto& [fx, fy, fz, energy] = forces_;
    double farthest = 0;
    wherry::parallel_reduce("drift", n_, Drift{x_, v_, listed_at_, fx, fy, fz},
                            Kokkos::Max<double>(farthest));
    if (outruns_list(farthest)) build_list();
    find_forces();
    wherry::map_into("kick", std::tie(v_), Kick{}, v_, fx, fy, fz);
  }

  /// Calls `write(energies, positions)` on the host.
  template <class Write>
  void output(const Write& write) const {
    Energies sums;
    const std::tuple into{Kokkos::Sum<double>(sums.kinetic), Kokkos::Sum<double>(sums.potential)};
    wherry::map_reduce("energies", into, AtomEnergies{}, v_, forces_.template column<3>());
    write(sums, x_.host_read());
  }

 private:
  using List = wherry::Array<int**, Layout>;

  void build_list() {
    wherry::deep_copy(starts_, 0);
    wherry::parallel_for("enter", n_, EnterCell{box_, x_, starts_, places_});
    wherry::parallel_scan("starts", starts_.size(), CountsToStarts{starts_});
    wherry::parallel_for("sort", n_, SortByCell{box_, x_, starts_, places_, members_});
    wherry::deep_copy(listed_at_, x_);
    for (int most = 0;; list_ = List("list", n_, most + most / 4)) {
      wherry::parallel_reduce("list", n_,
                              ListNeighbours<Layout>{box_, x_, starts_, members_, list_, counts_},
                              Kokkos::Max<int>(most));
      if (most <= list_.extent_int(1)) return;
    }
  }

  void find_forces() {
    wherry::map_into("forces", forces_, PairForces<Layout>{box_, x_, list_}, wherry::indices(n_),
                     counts_);
  }

  Box box_;
  wherry::Array<Vector*> x_, v_;
  std::size_t n_ = x_.size();
  wherry::Array<Vector*> listed_at_{"listed at", n_};
  wherry::SoA<double, double, double, double> forces_{"forces", n_};  // as the members of a Force
  wherry::Array<int*> starts_{"starts", box_.cell_count() + 1};
  wherry::Array<int*> places_{"places", n_}, members_{"members", n_}, counts_{"counts", n_};
  List list_{"list", n_, 0};
};

}  // namespace md::after
