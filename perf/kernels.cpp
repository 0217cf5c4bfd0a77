// One kernel body over accessors and over Views, on data that is already in place.

#include "compare.hpp"

namespace perf {

template <class Input, class Output>
struct Triad {
  Output a;
  Input b;
  Input c;
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { a(i) = b(i) + 3 * c(i); }
};

template <class Input>
struct Dot {
  Input x;
  Input y;
  KOKKOS_FUNCTION void operator()(std::int64_t i, double& sum) const { sum += x(i) * y(i); }
};

template <class Input, class Output>
struct Stencil {
  Output next;
  Input u;
  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t j, std::int64_t k) const {
    next(i, j, k) = u(i - 1, j, k) + u(i + 1, j, k) + u(i, j - 1, k) + u(i, j + 1, k) +
                    u(i, j, k - 1) + u(i, j, k + 1) - 6 * u(i, j, k);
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

namespace {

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

template <class Exec, class T>
void triad(benchmark::State& state, wherry::Space space, std::int64_t n) {
  using View = Kokkos::View<T*, Exec>;
  const View a("a", n);
  const View b = filled<Exec>(View("b", n), 7);
  const View c = filled<Exec>(View("c", n), 11);
  const auto peer = [&] {
    Kokkos::parallel_for("triad", Kokkos::RangePolicy<Exec>(0, n),
                         Triad<typename View::const_type, View>{a, b, c});
  };
  const auto ours = [&] {
    wherry::parallel_for(space, "triad", n, Triad<wherry::In<T*>, wherry::Overwrite<T*>>{a, b, c});
  };
  compare_outputs(state, a, peer, ours);
}

template <class Exec>
void dot(benchmark::State& state, wherry::Space space, std::int64_t n) {
  using View = Kokkos::View<double*, Exec>;
  const View x = filled<Exec>(View("x", n), 7);
  const View y = filled<Exec>(View("y", n), 11);
  double expected = 0;
  double found = 0;
  const auto peer = [&] {
    Kokkos::parallel_reduce("dot", Kokkos::RangePolicy<Exec>(0, n),
                            Dot<typename View::const_type>{x, y}, expected);
  };
  const auto ours = [&] {
    wherry::parallel_reduce(space, "dot", n, Dot<wherry::In<double*>>{x, y}, found);
  };
  compare(
      state, [&] { return seconds_until_done(peer); }, [&] { return seconds_until_done(ours); });
  check(state, found == expected && found > 0);
}

template <class Exec, class Layout>
void stencil(benchmark::State& state, wherry::Space space, std::int64_t n) {
  using View = Kokkos::View<double***, Layout, Exec>;
  using Accessed = Stencil<wherry::In<double***, Layout>, wherry::InOut<double***, Layout>>;
  constexpr auto order =
      std::is_same_v<Layout, Kokkos::LayoutLeft> ? Kokkos::Iterate::Left : Kokkos::Iterate::Right;
  using Policy = Kokkos::MDRangePolicy<Exec, Kokkos::Rank<3, order, order>>;
  const View next("next", n, n, n);
  const View u = filled<Exec>(View("u", n, n, n), 13);
  const auto peer = [&] {
    Kokkos::parallel_for("stencil", Policy({1, 1, 1}, {n - 1, n - 1, n - 1}),
                         Stencil<typename View::const_type, View>{next, u});
  };
  const auto ours = [&] {
    wherry::parallel_for(space, "stencil", wherry::MDRange<3>{{1, 1, 1}, {n - 1, n - 1, n - 1}},
                         Accessed{next, u});
  };
  compare_outputs(state, next, peer, ours);
}

const Suite suite([] {
  for_each_space([](auto type, wherry::Space space) {
    using Exec = typename decltype(type)::type;
    constexpr bool on_host = std::is_same_v<typename Exec::memory_space, Kokkos::HostSpace>;
    const std::string on = std::string("/") + wherry::space_name(space);
    const bool serial = space == wherry::Space::serial;
    const std::int64_t n = std::int64_t{1} << (serial ? 24 : on_host ? 26 : 27);
    const std::int64_t side = serial ? 256 : on_host ? 384 : 512;
    const int rounds = serial ? 61 : 101;
    add("triad" + on, rounds, [=](auto& state) { triad<Exec, double>(state, space, n); });
    add("dot" + on, rounds, [=](auto& state) { dot<Exec>(state, space, n); });
    add("stencil" + on, rounds,
        [=](auto& state) { stencil<Exec, typename Exec::array_layout>(state, space, side); });
    if constexpr (!on_host) {
      add("stencil_row_major" + on, rounds,
          [=](auto& state) { stencil<Exec, Kokkos::LayoutRight>(state, space, side); });
    } else if (serial) {
      // In cache, a loop that does not vectorise shows.
      add("triad_in_cache" + on, 2001,
          [=](auto& state) { triad<Exec, float>(state, space, 1 << 17); });
    }
  });
});

}  // namespace
}  // namespace perf
