// Tracked arrays against DualViews and mirrors that are synchronised by hand.

#include <cmath>

#include "../examples/heat/after.hpp"
#include "../examples/heat/before.hpp"
#include "compare.hpp"

namespace perf {

template <class Cube>
struct AddOne {
  Cube u;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t j, std::int64_t k) const {
    u(i, j, k) += 1;
  }
};

constexpr int cube_side = 512;

template <class Face>
struct Pack {
  Kokkos::View<double*> packed;
  Face face;
  KOKKOS_FUNCTION void operator()(int at) const {
    packed(at) = face(at % cube_side, at / cube_side);
  }
};

template <class Vector>
struct AddIndex {
  Vector v;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { v(i) += static_cast<double>(i); }
};

namespace {

constexpr int steps = 1000;

/// The whole example, from allocation to the value on the host.
void heat_example(benchmark::State& state, int n) {
  double expected = 0;
  double found = 0;
  compare(
      state, [&] { return seconds_for([&] { expected = heat::before::solve(n, steps); }); },
      [&] { return seconds_for([&] { found = heat::after::solve(n, steps); }); });
  check(state, found > 1 && std::abs(found - expected) < 1e-10);
}

/// Its steps alone, with Kokkos's own policy on both sides.
void heat_steps(benchmark::State& state, int n) {
  const Kokkos::MDRangePolicy<Kokkos::Rank<2>> inside({1, 1}, {n - 1, n - 1});
  heat::before::Field dual[2] = {heat::before::Field("u", n, n), heat::before::Field("next", n, n)};
  const heat::after::Field array[2] = {heat::after::Field("u", n, n),
                                       heat::after::Field("next", n, n)};
  heat::before::warm_one_half(dual[0].view_host(), n);
  dual[0].modify_host();
  heat::after::warm_one_half(array[0].host_write(), n);
  const auto peer = [&] {
    for (int step = 0; step < steps; ++step) {
      dual[step % 2].sync_device();
      Kokkos::parallel_for(
          "step", inside,
          heat::before::Step{dual[step % 2].view_device(), dual[1 - step % 2].view_device()});
      dual[1 - step % 2].modify_device();
    }
  };
  const auto ours = [&] {
    for (int step = 0; step < steps; ++step) {
      wherry::parallel_for("step", inside, heat::after::Step{array[step % 2], array[1 - step % 2]});
    }
  };
  compare(
      state, [&] { return seconds_until_done(peer); }, [&] { return seconds_until_done(ours); });
  dual[0].sync_host();
  const double expected = dual[0].view_host()(n / 2, n / 2);
  check(state, expected > 1 && std::abs(array[0].host_read()(n / 2, n / 2) - expected) < 1e-10);
}

/// Not inlined, so that every contender reads its face by the same instructions.
[[gnu::noinline]] bool is_all(const double* face, std::size_t down, std::size_t across,
                              double value) {
  for (std::size_t j = 0; j < cube_side; ++j) {
    for (std::size_t i = 0; i < cube_side; ++i) {
      if (face[i * down + j * across] != value) return false;
    }
  }
  return true;
}

template <class Face>
bool is_all(const Face& face, double value) {
  return is_all(face.data(), face.stride(0), face.stride(1), value);
}

/// Brings a face to the host as a careful user would, through buffers that are allocated once.
class FaceBuffers {
 public:
  template <class Face>
  const double* fetch(const Face& face) const {
    const Kokkos::Cuda stream;
    if (face.span_is_contiguous()) {
      Kokkos::deep_copy(stream, pinned_, Kokkos::View<double*>(face.data(), size));
    } else {
      Kokkos::parallel_for("pack", Kokkos::RangePolicy<Kokkos::Cuda>(stream, 0, size),
                           Pack<Face>{packed_, face});
      Kokkos::deep_copy(stream, pinned_, packed_);
    }
    stream.fence();
    return pinned_.data();
  }

 private:
  static constexpr int size = cube_side * cube_side;
  Kokkos::View<double*> packed_{"packed", size};
  Kokkos::View<double*, Kokkos::CudaHostPinnedSpace> pinned_{"pinned", size};
};

/// Times bringing the face to the host and reading all of it, once the step has finished.
template <class... Cuts>
void read_a_face(benchmark::State& state, Cuts... cuts) {
  constexpr int n = cube_side;
  using Dual = Kokkos::DualView<double***, Kokkos::LayoutLeft>;
  const Kokkos::MDRangePolicy<Kokkos::Rank<3>> everywhere({0, 0, 0}, {n, n, n});
  const auto after_the_step = [&](const auto& is_face_right) {
    Kokkos::fence();
    return seconds_for([&] { check(state, is_face_right()); });
  };

  const Dual::t_dev view("u", n, n, n);
  const auto view_face = Kokkos::subview(view, cuts...);
  const FaceBuffers buffers;
  double view_steps = 0;
  const auto by_hand = [&] {
    Kokkos::parallel_for("step", everywhere, AddOne<Dual::t_dev>{view});
    return after_the_step([&] { return is_all(buffers.fetch(view_face), 1, n, ++view_steps); });
  };

  Dual dual("u", n, n, n);
  const auto dual_face = Kokkos::subview(dual.view_host(), cuts...);
  double dual_steps = 0;
  const auto by_dual_view = [&] {
    Kokkos::parallel_for("step", everywhere, AddOne<Dual::t_dev>{dual.view_device()});
    dual.modify_device();
    return after_the_step([&] {
      dual.sync_host();
      return is_all(dual_face, ++dual_steps);
    });
  };

  const wherry::Array<double***, Kokkos::LayoutLeft> array("u", n, n, n);
  double our_steps = 0;
  const auto ours = [&] {
    wherry::parallel_for("step", everywhere, AddOne<wherry::InOut<double***>>{array});
    return after_the_step(
        [&] { return is_all(wherry::subview(array, cuts...).host_read(), ++our_steps); });
  };

  // A DualView's gigabyte empties the host's caches, which would slow only the next in turn.
  const auto twice = [](const auto& turn) {
    turn();
    return turn();
  };
  const Medians medians = compare(
      state, [&] { return twice(by_hand); }, [&] { return twice(ours); },
      {{"dual_view", by_dual_view}});
  state.counters["speedup"] = medians.peer / medians.wherry;
}

/// One pass over eight arrays with room for four. The peer takes each through one device buffer.
void twice_the_limit(benchmark::State& state) {
  constexpr std::int64_t n = 1 << 24;
  using Host = Kokkos::View<double*, Kokkos::HostSpace>;
  std::vector<Host> hosts;
  std::vector<wherry::Array<double*>> arrays;
  for (int a = 0; a < 8; ++a) {
    Kokkos::deep_copy(hosts.emplace_back("host", n), a);
    arrays.emplace_back("array", hosts.back());
  }
  const Kokkos::View<double*> buffer("buffer", n);
  const auto peer = [&] {
    for (const Host& host : hosts) {
      Kokkos::deep_copy(buffer, host);
      Kokkos::parallel_for("add", n, AddIndex<Kokkos::View<double*>>{buffer});
      Kokkos::deep_copy(host, buffer);
    }
  };
  const auto ours = [&] {
    for (const auto& array : arrays) {
      wherry::parallel_for(wherry::Space::cuda, "add", n, AddIndex<wherry::InOut<double*>>{array});
    }
  };
  wherry::set_device_memory_limit(4 * n * 8);
  wherry::reset_transfers();
  compare(
      state, [&] { return seconds_until_done(peer); }, [&] { return seconds_until_done(ours); });
  check(state, wherry::transfers().to_host_copies > 8);
  wherry::set_device_memory_limit(0);
  for (int a = 0; a < 8; ++a) {
    const auto found = arrays[a].host_read();
    check(state, found(1) > a && std::equal(found.data(), found.data() + n, hosts[a].data()));
  }
}

const Suite suite([] {
  using Kokkos::ALL;
  for (const int n : {256, 1024, 2048}) {
    add("heat_example/" + std::to_string(n), 15, [=](auto& state) { heat_example(state, n); });
    add("heat_steps/" + std::to_string(n), 15, [=](auto& state) { heat_steps(state, n); });
  }
  add("face/contiguous", 11, [](auto& state) { read_a_face(state, ALL, ALL, 1); });
  add("face/rows", 11, [](auto& state) { read_a_face(state, ALL, 1, ALL); });
  add("face/single_elements", 11, [](auto& state) { read_a_face(state, 1, ALL, ALL); });
  add("twice_the_limit/1GiB", 5, twice_the_limit);
});

}  // namespace
}  // namespace perf
