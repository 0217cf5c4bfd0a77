// No include guard: see both_ways.hpp.

inline void Signatures(Seen& seen) {
  constexpr int n = 100;
  const kk::View<long*> v("v", n);
  using Tuned =
      kk::RangePolicy<kk::IndexType<int>, kk::Schedule<kk::Dynamic>, kk::LaunchBounds<128, 1>>;
  kk::parallel_for(
      std::string("fill"), Tuned(0, n), KOKKOS_LAMBDA(int i) { v(i) = i * i % 17; });
  kk::parallel_for(
      kk::RangePolicy<kk::DefaultExecutionSpace>(3, 9),
      KOKKOS_LAMBDA(const int& i) { v(i) -= 20; });
  kk::parallel_for(
      0, KOKKOS_LAMBDA(int i) { v(i) = 99; });

  const auto add = KOKKOS_LAMBDA(int i, long& sum) { sum += v(i); };
  long sum = 0;
  long least = 0;
  kk::parallel_reduce(n, add, sum);
  seen(sum);
  kk::parallel_reduce(
      "two", n,
      KOKKOS_LAMBDA(int i, long& total, long& low) {
        total += 2 * v(i);
        if (v(i) < low) low = v(i);
      },
      sum, kk::Min<long>(least));
  seen(sum, least);
  const kk::View<long> result("result");
  kk::parallel_reduce("into a View", n, add, result);
  kk::deep_copy(sum, result);
  seen(sum);
  kk::parallel_reduce(n / 2, add, kk::Sum<long, kk::DefaultExecutionSpace::memory_space>(result));
  kk::deep_copy(sum, result);
  seen(sum);

  const kk::View<long*> sums("sums", n);
  const auto scan = KOKKOS_LAMBDA(int i, long& before, bool is_final) {
    if (is_final) sums(i) += before;
    before += v(i);
  };
  kk::parallel_scan(n, scan);
  kk::parallel_scan("with a total", kk::RangePolicy<>(0, n), scan, sum);
  kk::fence();
  seen(sum);
  see(seen, sums);
}

struct Both {
  int even = 0;
  int odd = 0;
};

/// In the form that Kokkos's guide teaches.
struct SumBoth {
  using reducer = SumBoth;
  using value_type = Both;
  using result_view_type = kk::View<Both*, kk::HostSpace, kk::MemoryUnmanaged>;

  template <class To, class From>
  KOKKOS_FUNCTION static void add(To& to, const From& from) {
    to.even = to.even + from.even;
    to.odd = to.odd + from.odd;
  }
  // NOLINTBEGIN(readability-convert-member-functions-to-static): Kokkos 3 looks for members
  KOKKOS_FUNCTION void join(Both& to, const Both& from) const { add(to, from); }
#if KOKKOS_VERSION < 30700
  KOKKOS_FUNCTION void join(volatile Both& to, const volatile Both& from) const { add(to, from); }
#endif
  // NOLINTEND(readability-convert-member-functions-to-static)
  KOKKOS_FUNCTION static void init(Both& value) { value = {}; }
  KOKKOS_FUNCTION Both& reference() const { return *result; }
  KOKKOS_FUNCTION result_view_type view() const { return result_view_type(result, 1); }
  KOKKOS_FUNCTION static bool references_scalar() { return true; }

  Both* result;
};

inline void OwnReducerAndUnqualifiedCalls(Seen& seen) {
  using kk::parallel_for;
  const kk::View<int*> v("v", 10);
  parallel_for(
      kk::RangePolicy<>(0, 10), KOKKOS_LAMBDA(int i) { v(i) = i; });
  Both both;
  kk::parallel_reduce(
      kk::RangePolicy<kk::DefaultExecutionSpace>(0, 10),
      KOKKOS_LAMBDA(int i, Both& part) { (i % 2 == 0 ? part.even : part.odd) += v(i); },
      SumBoth{&both});
  seen(both.even, both.odd, kk::rank(v));
  const auto mirror = create_mirror_view(v);
  deep_copy(mirror, v);
  seen(subview(mirror, 3)());
}

inline void Boxes(Seen& seen) {
  const kk::View<int***> v("v", 5, 6, 7);
  using Box =
      kk::MDRangePolicy<kk::Rank<3, kk::Iterate::Right, kk::Iterate::Right>, kk::IndexType<int>>;
  kk::parallel_for(
      "box", Box({1, 0, 2}, {4, 6, 7}, {2, 2, 4}),
      KOKKOS_LAMBDA(int i, int j, int k) { v(i, j, k) = 100 * i + 10 * j + k; });
  int most = 0;
  kk::parallel_reduce(
      kk::MDRangePolicy<kk::Rank<2>>({0, 0}, {5, 6}),
      KOKKOS_LAMBDA(int i, int j, int& high) { high = v(i, j, 3) > high ? v(i, j, 3) : high; },
      kk::Max<int>(most));
  seen(most);
  see(seen, v);
}

using Member = kk::TeamPolicy<>::member_type;
using Scratch =
    kk::View<double*, kk::DefaultExecutionSpace::scratch_memory_space, kk::MemoryUnmanaged>;

KOKKOS_INLINE_FUNCTION double second_of(
    kk::View<const double*, kk::LayoutStride> row) {  // NOLINT(performance-unnecessary-value-param)
  return row(1);
}

inline void TeamLambda(Seen& seen) {
  const kk::View<double**, kk::LayoutRight> a("a", 6, 8);
  const kk::View<double**, kk::LayoutRight> copy("copy", 6, 8);
  const kk::View<double*> sums("sums", 6);
  number(a);
  const kk::View<const double**, kk::LayoutRight, kk::MemoryRandomAccess> cached = a;
  kk::parallel_for(
      "teams",
      kk::TeamPolicy<>(6, kk::AUTO, 2)
          .set_scratch_size(0, kk::PerTeam(static_cast<int>(Scratch::shmem_size(8)))),
      KOKKOS_LAMBDA(const Member& team) {
        const int row = team.league_rank();
        const Scratch near(team.team_scratch(0), 8);
        kk::parallel_for(kk::TeamVectorRange(team, 8),
                         [&](int j) { near(j) = 2 * cached(row, j); });
        team.team_barrier();
        double sum = 0;
        kk::parallel_reduce(
            kk::TeamThreadRange(team, 8), [&](int j, double& part) { part += near(j); }, sum);
        kk::single(kk::PerTeam(team),
                   [&] { sums(row) = sum + second_of(kk::subview(a, row, kk::ALL)); });
        const kk::View<double*, kk::LayoutRight, kk::MemoryUnmanaged> own_row(a, row, kk::ALL);
        kk::single(kk::PerTeam(team), [&] { sums(row) += own_row(2); });
        kk::Experimental::local_deep_copy(team, kk::subview(copy, 5 - row, kk::ALL),
                                          kk::subview(a, row, kk::ALL));
      });
  see(seen, sums);
  see(seen, copy);
}

struct AnyTeam {
  using value_type = int;
  kk::View<int**> v;
  template <class Team>
  KOKKOS_FUNCTION void operator()(const Team& team, int& total) const {
    kk::parallel_for(kk::TeamThreadRange(team, 5), [&](int j) { v(team.league_rank(), j) += j; });
    kk::single(kk::PerTeam(team), [&] { total += team.league_rank(); });
  }
};

inline void TeamFunctorOfAnySize(Seen& seen) {
  const AnyTeam functor{kk::View<int**>("v", 4, 5)};
  // NOLINTNEXTLINE(readability-static-accessed-through-instance): it is static only in Kokkos 3
  const int size = std::min(2, kk::DefaultExecutionSpace().concurrency());
  for (const auto& policy : {kk::TeamPolicy<>(4, kk::AUTO), kk::TeamPolicy<>(4, size)}) {
    int total = 0;
    kk::parallel_reduce(policy, functor, total);
    seen(total);
  }
  see(seen, functor.v);
}

class Particles {
 public:
  struct Move {};
  struct Count {};

  KOKKOS_FUNCTION void operator()(Move /*tag*/, int i) const { x_(i) += i % 3; }
  KOKKOS_FUNCTION void operator()(const Count& /*tag*/, int i) const { ++counts_(x_(i) % 4); }

  void step(Seen& seen) {
    kk::parallel_for("move", kk::RangePolicy<Move>(0, 50), *this);
    kk::parallel_for("count", kk::RangePolicy<Count>(0, 50), *this);
    kk::parallel_for(
        "again", 50, KOKKOS_CLASS_LAMBDA(int i) { kk::atomic_add(&x_(i), 1); });
    kk::deep_copy(host_x_, x_);
    seen(host_x_(49));
    see(seen, kk::View<int*>(counts_));
  }

 private:
  kk::View<int*> x_{"x", 50};
  decltype(kk::create_mirror_view(x_)) host_x_ = kk::create_mirror_view(x_);
  kk::View<int*, kk::MemoryTraits<kk::Atomic>> counts_{"counts", 4};
};

inline void ClassWithTagsAndAMirror(Seen& seen) {
  Particles particles;
  for (int step = 0; step < 3; ++step) particles.step(seen);
}

/// Kokkos allows a capture by reference on the host.
inline void HostKernels(Seen& seen) {
  using OnHost = kk::RangePolicy<kk::DefaultHostExecutionSpace>;
  const kk::View<int*, kk::HostSpace> v("v", 20);
  kk::parallel_for(OnHost(0, 20), [=](int i) { v(i) = i; });
  kk::parallel_for(OnHost(0, 20), [&](int i) { v(i) *= 2; });
  kk::parallel_for(OnHost(0, 20), [=](int i) { v(i) += 1; });
  kk::fence();
  kk::parallel_reduce(
      OnHost(0, 19), [=](int i, int& sum) { sum += v(i); }, v(19));
  for (int i = 0; i < 20; ++i) seen(v[i]);

  const kk::View<int*, kk::HostSpace> w("w", 4);
  const kk::View<int*, kk::HostSpace, kk::MemoryUnmanaged> alias(&w(1), 2);
  kk::parallel_for(OnHost(0, 4), [=](int i) { w(i) += 1; });
  kk::parallel_for(OnHost(0, 2), [=](int i) { alias(i) += 2; });
  kk::fence();
  seen(w(0), w(1));
#ifndef __NVCC__  // which warns of Kokkos's constructor for them
  const kk::View<std::string*, kk::HostSpace> words("words", 2);
  kk::parallel_for(OnHost(0, 2), [=](int i) { words(i) = "abc"; });
  kk::fence();
  seen(words(1).size());
#endif
}

inline void Sorting(Seen& seen) {
  using Keys = kk::View<int*>;
  const Keys keys("keys", 40);
  const kk::View<double*> values("values", 40);
  kk::parallel_for(
      40, KOKKOS_LAMBDA(int i) { values(i) = keys(i) = i * 7 % 40; });
  kk::BinSort<Keys, kk::BinOp1D<Keys>> sorter(keys, kk::BinOp1D<Keys>(8, 0, 40), true);
  sorter.create_permute_vector();
  sorter.sort(values);
  const auto order = sorter.get_permute_vector();
  kk::parallel_for(
      40, KOKKOS_LAMBDA(int i) { values(i) = 40 * values(i) - 50.0 * static_cast<int>(order(i)); });
  see(seen, values);
  kk::sort(values);
  see(seen, values);
}

inline void ScatterMapAndRandom(Seen& seen) {
  kk::View<int*> bins("bins", 5);
  const kk::View<int*> keys("keys", 60);
  kk::Random_XorShift64_Pool<> pool(3);
  kk::fill_random(keys, pool, 1, 2);
  kk::Experimental::ScatterView<int*> scatter(bins);
  kk::UnorderedMap<int, void> set(100);
  kk::parallel_for(
      60, KOKKOS_LAMBDA(int i) {
        auto generator = pool.get_state();
        keys(i) += i % 7 + static_cast<int>(generator.drand());
        pool.free_state(generator);
        scatter.access()(keys(i) % 5) += 1;
        set.insert(keys(i));
      });
  kk::Experimental::contribute(bins, scatter);
  scatter.reset_except(bins);
  auto second = kk::Experimental::create_scatter_view(bins);
  kk::parallel_for(
      10, KOKKOS_LAMBDA(int i) { second.access()(i % 2) += 100; });
  second.contribute_into(bins);
  see(seen, bins);
  seen(set.size());
}
