// Steps of small kernels and conjugate gradients, replayed by a Graph.

#include "../examples/cg/solver.hpp"
#include "compare.hpp"
#ifdef KOKKOS_ENABLE_CUDA
#include "graph_by_hand.hpp"
#endif

namespace perf::graphs {

using Index = std::int64_t;

template <class Input, class Output>
struct Smooth {
  Input from;
  Output to;
  KOKKOS_FUNCTION void operator()(Index i) const {
    to(i) = 0.25 * (from(i - 1) + from(i + 1)) + 0.5 * from(i);
  }
};

inline std::vector<double> rough(Index n) {
  std::vector<double> values(n);
  for (Index i = 0; i < n; ++i) values[i] = static_cast<double>(i * i % 1021);
  return values;
}

template <class Exec>
struct PairsOfViews {
  using View = Kokkos::View<double*, Exec>;

  PairsOfViews(Index n, int pairs) {
    for (int k = 0; k < 2 * pairs; ++k) wherry::deep_copy(all.emplace_back("u", n), rough(n));
    Kokkos::fence();
  }

  void smooth(const Exec& exec, int pair) const {
    const Kokkos::RangePolicy<Exec> inside(exec, 1, all[0].size() - 1);
    using Kernel = Smooth<typename View::const_type, View>;
    Kokkos::parallel_for("there", inside, Kernel{all[2 * pair], all[2 * pair + 1]});
    Kokkos::parallel_for("back", inside, Kernel{all[2 * pair + 1], all[2 * pair]});
  }

  std::vector<View> all;
};

struct PairsOfArrays {
  PairsOfArrays(Index n, int pairs) {
    for (int k = 0; k < 2 * pairs; ++k) all.emplace_back("u", rough(n));
  }

  void smooth(wherry::Space space) const {
    const wherry::Range inside{1, all[0].size() - 1};
    using Kernel = Smooth<wherry::In<double*>, wherry::InOut<double*>>;
    for (std::size_t k = 0; k < all.size(); k += 2) {
      wherry::parallel_for(space, "there", inside, Kernel{all[k], all[k + 1]});
      wherry::parallel_for(space, "back", inside, Kernel{all[k + 1], all[k]});
    }
  }

  std::vector<wherry::Array<double*>> all;
};

template <class Work>
auto timed(int times, const Work& work) {
  return [times, work] {
    return seconds_until_done([&] {
      for (int made = 0; made < times; ++made) work();
    });
  };
}

/// Each contender has arrays of its own, and makes the same number of steps.
template <class Exec>
void smooth_pairs(benchmark::State& state, wherry::Space space, Index n, int pairs, int steps) {
  const PairsOfViews<Exec> plain(n, pairs);
  const PairsOfArrays called(n, pairs);
  const PairsOfArrays recorded(n, pairs);
  const wherry::Graph graph(space, "step", [&] { recorded.smooth(space); });
  std::vector<Entrant> others{{"calls", timed(steps, [&] { called.smooth(space); })}};
  std::vector<const PairsOfViews<Exec>*> peers{&plain};
#ifdef KOKKOS_ENABLE_CUDA
  const PairsOfViews<Exec> captured(n, pairs);
  std::optional<GraphByHand> by_hand;
  if constexpr (std::is_same_v<Exec, Kokkos::Cuda>) {
    by_hand.emplace(pairs, [&](const Exec& exec, int pair) {
      for (int made = 0; made < 10; ++made) captured.smooth(exec, pair);
    });
    others.push_back(
        {"by_hand", [&] { return seconds_until_done([&] { by_hand->run(steps / 10); }); }});
    peers.push_back(&captured);
  }
#endif
  const Medians medians = compare(
      state,
      timed(steps,
            [&] {
              for (int pair = 0; pair < pairs; ++pair) plain.smooth(Exec{}, pair);
            }),
      [&] { return seconds_until_done([&] { graph.run(steps); }); }, others);
  state.counters["speedup"] = medians.peer / medians.wherry;
  state.counters["us_a_launch"] = 1e6 * medians.wherry / (2.0 * pairs * steps);
  for (int k = 0; k < 2 * pairs; ++k) {
    const auto found = recorded.all[k].get();
    check(state, agree(called.all[k].get(), found));
    for (const auto* peer : peers) {
      const auto expected = wherry::get(peer->all[k]);
      check(state, std::equal(found.data(), found.data() + n, expected.data()));
    }
  }
}

/// The peer is the calls themselves.
inline void update_often(benchmark::State& state, int steps_between) {
  const PairsOfArrays called(4096, 8);
  const PairsOfArrays recorded(4096, 8);
  const auto body = [&] { recorded.smooth(wherry::Space::cuda); };
  wherry::Graph graph("step", body);
  compare(state, timed(100, [&] { called.smooth(wherry::Space::cuda); }),
          timed(100 / steps_between, [&] {
            graph.update(body);
            graph.run(steps_between);
          }));
  check(state, agree(called.all[0].get(), recorded.all[0].get()));
}

/// The same three kernels as the example's, with the two sums in variables.
template <class Exec>
struct PlainSolver {
  struct Multiply {};
  struct Descend {};
  struct Turn {};

  explicit PlainSolver(const cg::Poisson& a)
      : starts("starts", a.starts.size()),
        columns("columns", a.columns.size()),
        values("values", a.values.size()),
        x("x", a.n),
        r("r", a.n),
        p("p", a.n),
        q("q", a.n) {
    wherry::deep_copy(starts, a.starts);
    wherry::deep_copy(columns, a.columns);
    wherry::deep_copy(values, a.values);
  }

  void restart() {
    Kokkos::deep_copy(x, 0);
    Kokkos::deep_copy(r, 1);
    Kokkos::deep_copy(p, 1);
    rr = static_cast<double>(x.size());
  }

  void iterate() {
    double pq = 0;
    double next_rr = 0;
    Kokkos::parallel_reduce("multiply", all<Multiply>(), *this, pq);
    factor = rr / pq;
    Kokkos::parallel_reduce("descend", all<Descend>(), *this, next_rr);
    factor = next_rr / rr;
    rr = next_rr;
    Kokkos::parallel_for("turn", all<Turn>(), *this);
  }

  template <class Tag>
  Kokkos::RangePolicy<Exec, Tag> all() const {
    return Kokkos::RangePolicy<Exec, Tag>(0, x.size());
  }

  KOKKOS_FUNCTION void operator()(Multiply /*tag*/, int row, double& sum) const {
    double product = 0;
    for (int k = starts(row); k < starts(row + 1); ++k) product += values(k) * p(columns(k));
    q(row) = product;
    sum += p(row) * product;
  }
  KOKKOS_FUNCTION void operator()(Descend /*tag*/, int i, double& sum) const {
    const double residual = r(i) - factor * q(i);
    x(i) += factor * p(i);
    r(i) = residual;
    sum += residual * residual;
  }
  KOKKOS_FUNCTION void operator()(Turn /*tag*/, int i) const { p(i) = r(i) + factor * p(i); }

  Kokkos::View<int*, Exec> starts, columns;
  Kokkos::View<double*, Exec> values, x, r, p, q;
  double rr = 0;
  double factor = 0;
};

template <class Exec>
void conjugate_gradients(benchmark::State& state, wherry::Space space) {
  constexpr int iterations = 400;
  const wherry::Space before = wherry::default_space();
  wherry::set_default_space(space);
  const cg::Poisson a(256);
  PlainSolver<Exec> plain(a);
  const cg::Solver called(a);
  const cg::Solver recorded(a);
  const wherry::Graph step("two iterations", [&] { recorded.iterate_twice(); });
  const auto from_the_start = [](auto& solver, int times, const auto& iterate) {
    return [&solver, times, iterate] {
      solver.restart();
      Kokkos::fence();
      return timed(times, iterate)();
    };
  };
  const Medians medians =
      compare(state, from_the_start(plain, iterations, [&] { plain.iterate(); }),
              from_the_start(recorded, 1, [&] { step.run(iterations / 2); }),
              {{"calls", from_the_start(called, iterations / 2, [&] { called.iterate_twice(); })}});
  state.counters["speedup"] = medians.peer / medians.wherry;
  state.counters["us_an_iteration"] = 1e6 * medians.wherry / iterations;
  const auto expected = wherry::get(plain.x);
  const auto found = recorded.x.get();
  check(state, agree(called.x.get(), found));
  for (int i = 0; i < a.n; i += 97) check(state, std::abs(found(i) / expected(i) - 1) < 1e-6);
  wherry::set_default_space(before);
}

const Suite suite([] {
  for_each_space([](auto type, wherry::Space space) {
    using Exec = typename decltype(type)::type;
    const std::string on = std::string("/") + wherry::space_name(space);
    constexpr bool is_device = wherry::detail::ExecutionTraits<Exec>::is_device;
    for (const int pairs : {1, 8}) {
      add("graph/pairs_" + std::to_string(pairs) + on, is_device ? 11 : 21,
          [=](auto& state) { smooth_pairs<Exec>(state, space, 4096, pairs, 500); });
    }
    for (const int steps : {1, 10, 100}) {
      if (!is_device) break;
      add("graph/update_every_" + std::to_string(steps) + on, 11,
          [=](auto& state) { update_often(state, steps); });
    }
    add("graph/conjugate_gradients" + on, is_device ? 11 : 3,
        [=](auto& state) { conjugate_gradients<Exec>(state, space); });
  });
});

}  // namespace perf::graphs
