#pragma once

// One kernel body over accessors and over Views, on data that is already in place. A `Form` has the
// bodies, as static functions `triad`, `dot` and `stencil` that hand them to a launcher.

#include "compare.hpp"

namespace perf {

template <class Exec>
struct ByKokkos {
  template <class Body>
  void each(const char* label, std::int64_t n, const Body& body) const {
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Exec>(0, n), body);
  }

  template <class Body>
  void sum(const char* label, std::int64_t n, const Body& body, double& result) const {
    Kokkos::parallel_reduce(label, Kokkos::RangePolicy<Exec>(0, n), body, result);
  }

  template <class Layout, class Body>
  void inside_cube(const char* label, std::int64_t n, Layout /*layout*/, const Body& body) const {
    constexpr auto order =
        std::is_same_v<Layout, Kokkos::LayoutLeft> ? Kokkos::Iterate::Left : Kokkos::Iterate::Right;
    using Policy = Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3, order, order>>;
    Kokkos::parallel_for(label, Policy({1, 1, 1}, {n - 1, n - 1, n - 1}), body);
  }
};

struct ByWherry {
  wherry::Space space;

  template <class Body>
  void each(const char* label, std::int64_t n, const Body& body) const {
    wherry::parallel_for(space, label, n, body);
  }

  template <class Body>
  void sum(const char* label, std::int64_t n, const Body& body, double& result) const {
    wherry::parallel_reduce(space, label, n, body, result);
  }

  template <class Layout, class Body>
  void inside_cube(const char* label, std::int64_t n, Layout /*layout*/, const Body& body) const {
    wherry::parallel_for(space, label, wherry::MDRange<3>{{1, 1, 1}, {n - 1, n - 1, n - 1}}, body);
  }
};

/// Small integers, so that every sum is exact in any order.
KOKKOS_INLINE_FUNCTION int pattern(std::int64_t i, int period) {
  return static_cast<int>(i % period) + 1;
}

template <class T>
struct Fill {
  T* data;
  int period;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { data[i] = pattern(i, period); }
};

template <class Exec, class View>
View filled(const View& view, int period) {
  Kokkos::parallel_for("fill", Kokkos::RangePolicy<Exec>(0, view.size()),
                       Fill<typename View::value_type>{view.data(), period});
  return view;
}

template <class View, class Peer, class Ours>
void compare_outputs(benchmark::State& state, const View& result, const Peer& peer,
                     const Ours& ours) {
  compare(
      state, [&] { return seconds_until_done(peer); }, [&] { return seconds_until_done(ours); });
  check(state, write_alike(peer, ours, result));
}

template <class Form, class Exec, class T>
void triad(benchmark::State& state, wherry::Space space, std::int64_t n) {
  using View = Kokkos::View<T*, Exec>;
  const View a("a", n);
  const View b = filled<Exec>(View("b", n), 7);
  const View c = filled<Exec>(View("c", n), 11);
  const auto peer = [&] {
    Form::template triad<typename View::const_type, View>(ByKokkos<Exec>{}, a, b, c);
  };
  const auto ours = [&] {
    Form::template triad<wherry::In<T*>, wherry::Overwrite<T*>>(ByWherry{space}, a, b, c);
  };
  compare_outputs(state, a, peer, ours);
}

template <class Form, class Exec>
void dot(benchmark::State& state, wherry::Space space, std::int64_t n) {
  using View = Kokkos::View<double*, Exec>;
  const View x = filled<Exec>(View("x", n), 7);
  const View y = filled<Exec>(View("y", n), 11);
  double expected = 0;
  double found = 0;
  const auto peer = [&] {
    Form::template dot<typename View::const_type>(ByKokkos<Exec>{}, x, y, expected);
  };
  const auto ours = [&] { Form::template dot<wherry::In<double*>>(ByWherry{space}, x, y, found); };
  compare(
      state, [&] { return seconds_until_done(peer); }, [&] { return seconds_until_done(ours); });
  check(state, found == expected && found > 0);
}

template <class Form, class Exec, class Layout>
void stencil(benchmark::State& state, wherry::Space space, std::int64_t n) {
  using View = Kokkos::View<double***, Layout, Exec>;
  using Input = wherry::In<double***, Layout>;
  using Output = wherry::InOut<double***, Layout>;
  const View next("next", n, n, n);
  const View u = filled<Exec>(View("u", n, n, n), 13);
  const auto peer = [&] {
    Form::template stencil<typename View::const_type, View>(ByKokkos<Exec>{}, next, u);
  };
  const auto ours = [&] { Form::template stencil<Input, Output>(ByWherry{space}, next, u); };
  compare_outputs(state, next, peer, ours);
}

struct Rounds {
  int serial;
  int openmp;
  int device;
  int in_cache;
};

template <class Form>
void add_kernels(const std::string& suffix, const Rounds& all_rounds) {
  for_each_space([&](auto type, wherry::Space space) {
    using Exec = typename decltype(type)::type;
    constexpr bool on_host = std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>;
    const std::string on = suffix + '/' + wherry::space_name(space);
    const bool serial = space == wherry::Space::serial;
    const std::int64_t n = std::int64_t{1} << (serial ? 24 : on_host ? 26 : 27);
    const std::int64_t side = serial ? 256 : on_host ? 384 : 512;
    const int rounds = serial ? all_rounds.serial : on_host ? all_rounds.openmp : all_rounds.device;
    add("triad" + on, rounds, [=](auto& state) { triad<Form, Exec, double>(state, space, n); });
    add("dot" + on, rounds, [=](auto& state) { dot<Form, Exec>(state, space, n); });
    add("stencil" + on, rounds,
        [=](auto& state) { stencil<Form, Exec, typename Exec::array_layout>(state, space, side); });
    if constexpr (!on_host) {
      add("stencil_row_major" + on, rounds,
          [=](auto& state) { stencil<Form, Exec, Kokkos::LayoutRight>(state, space, side); });
    }
    // In cache, a loop that does not vectorise shows. Off Serial, so does the cost of the launch.
    add("triad_in_cache" + on, all_rounds.in_cache,
        [=](auto& state) { triad<Form, Exec, float>(state, space, 1 << 17); });
  });
}

}  // namespace perf
