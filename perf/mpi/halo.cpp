// Two ranks update a cube each, and swap a face. The peer packs and copies it by hand.

#include "team.hpp"

namespace perf {

template <class Cube>
struct Raise {
  Cube cube;
  double by;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t j, std::int64_t k) const {
    cube(i, j, k) += by;
  }
};

namespace {

constexpr int side = 256;
constexpr std::uint64_t face_bytes = sizeof(double) * side * side;

/// `face_of(k)` gives the slices of a face.
template <class FaceOf>
void halo(benchmark::State& state, const FaceOf& face_of) {
  using Cube = Kokkos::View<double***, Kokkos::LayoutRight>;
  using Face = Kokkos::View<double**, Kokkos::LayoutRight>;
  const Team team(2);
  const int extent = team.is_member() ? side : 2;
  const int other = 1 - Team::world_rank();
  const double rise = 1 + Team::world_rank();
  const wherry::MDRange<3> everywhere{{0, 0, 0}, {extent, extent, extent}};
  const bool has_gpu = wherry::detail::is_built_in(wherry::Space::cuda);
  const wherry::Space space = has_gpu ? wherry::Space::cuda : wherry::Space::emulated;

  const Cube view("view", extent, extent, extent);
  const Face packed("packed", extent, extent);
  const auto mirror = Kokkos::create_mirror_view(packed);
  const auto of_view = [&](int k) {
    return std::apply([&](auto... cuts) { return Kokkos::subview(view, cuts...); }, face_of(k));
  };
  const auto peer = [&] {
    wherry::parallel_for(Kokkos::DefaultExecutionSpace{}, "raise", everywhere,
                         Raise<Cube>{view, rise});
    Kokkos::deep_copy(packed, of_view(1));
    Kokkos::deep_copy(mirror, packed);
    MPI_Sendrecv_replace(mirror.data(), side * side, MPI_DOUBLE, other, 0, other, 0, team.comm(),
                         MPI_STATUS_IGNORE);
    Kokkos::deep_copy(packed, mirror);
    Kokkos::deep_copy(of_view(0), packed);
  };

  const wherry::Array<double***> array("array", extent, extent, extent);
  const auto of_array = [&](int k) {
    return std::apply([&](auto... cuts) { return wherry::subview(array, cuts...); }, face_of(k));
  };
  const auto ours = [&] {
    wherry::parallel_for(space, "raise", everywhere, Raise<wherry::InOut<double***>>{array, rise});
    auto arrival = wherry::mpi::irecv(of_array(0), other, 0, team.comm());
    wherry::mpi::send(of_array(1), other, 0, team.comm());
    arrival.wait();
    array.prefetch(space);  // as the next kernel would
  };

  wherry::reset_transfers();
  compare(
      state, [&] { return team.seconds_for(peer); }, [&] { return team.seconds_for(ours); });
  const auto steps = static_cast<std::uint64_t>(state.max_iterations + 1);
  const wherry::Transfers moved = wherry::transfers();
  state.counters["face_bytes"] = face_bytes;
  state.counters["up_bytes"] =
      static_cast<double>(moved.to_device_bytes) / static_cast<double>(steps);
  state.counters["down_bytes"] =
      static_cast<double>(moved.to_host_bytes) / static_cast<double>(steps);

  const auto is_from_other = [&](const auto& face) {
    const double expected = static_cast<double>(steps) * (1 + other);
    return std::all_of(face.data(), face.data() + face.size(),
                       [&](double x) { return x == expected; });
  };
  check_everywhere(state, !team.is_member() || (is_from_other(wherry::get(of_view(0))) &&
                                                is_from_other(wherry::get(of_array(0)))));
}

const Suite suite([] {
  if (Team::world_size() < 2) return;
  using Kokkos::ALL;
  add("halo/block", 31, [](auto& state) {
    halo(state, [](int k) { return std::tuple{k, ALL, ALL}; });
  });
  add("halo/rows", 31, [](auto& state) {
    halo(state, [](int k) { return std::tuple{ALL, k, ALL}; });
  });
  add("halo/elements", 31, [](auto& state) {
    halo(state, [](int k) { return std::tuple{ALL, ALL, k}; });
  });
});

}  // namespace
}  // namespace perf
