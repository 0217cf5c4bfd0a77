#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Reductions);

constexpr int n = 10'000;  // several blocks on a device
constexpr Index total = Index{n} * (n - 1) / 2;

using Extreme = Kokkos::MaxLoc<int, Index>::value_type;

void find_largest(Space space, const std::vector<int>& values, Extreme& largest) {
  const auto v = wherry::in(values);
  wherry::parallel_reduce(
      space, "largest", v.size(),
      KOKKOS_LAMBDA(Index i, Extreme & best) {
        if (v(i) > best.val) {
          best.val = v(i);
          best.loc = i;
        }
      },
      Kokkos::MaxLoc<int, Index>(largest));
}

TEST_P(Reductions, SumByDefaultAndTakeBuiltInReducers) {
  std::vector<int> v = counting(n);
  Index sum = -1;
  wherry::parallel_reduce(space(), "sum", n, Sum{v}, sum);
  EXPECT_EQ(sum, total);

  v[777] = 2 * n;
  Extreme largest;
  find_largest(space(), v, largest);
  EXPECT_EQ(largest.val, 2 * n);
  EXPECT_EQ(largest.loc, 777);
}

TEST_P(Reductions, WriteToViewsInAnyMemory) {
  const std::vector<int> v = counting(n);
  const HostView<Index> host("host");
  const Kokkos::View<Index> device("device");
  const DeviceView<Index*> row("row", 3);
  wherry::parallel_reduce(space(), "sum", n, Sum{v}, host);
  EXPECT_EQ(host(), total);
  wherry::parallel_reduce(space(), "sum", n, Sum{v}, Kokkos::subview(row, 1));
  EXPECT_EQ(memory_of(row), (std::vector<Index>{0, total, 0}));
  wherry::parallel_reduce(space(), "sum", 4, Sum{v},
                          Kokkos::Sum<Index, Kokkos::DefaultExecutionSpace>(device));
  EXPECT_EQ(memory_of(device)[0], 6);
  wherry::parallel_reduce(space(), "none", 0, Sum{v}, device);
  EXPECT_EQ(memory_of(device)[0], 0);
  EXPECT_TRUE(throws([&] { wherry::parallel_reduce(space(), "sum", n, Sum{v}, HostView<Index>()); },
                     {"never allocated"}));
}

struct Statistics {
  In<int*> v;
  KOKKOS_FUNCTION void operator()(Index i, Index& sum, int& least, double& count) const {
    sum += v(i);
    least = v(i) < least ? v(i) : least;
    count += 1;
  }
};

TEST_P(Reductions, GiveSeveralResults) {
  const std::vector<int> v = counting(n, 5);
  Index sum = 0;
  int least = 0;
  const Kokkos::View<double> count("count");
  wherry::parallel_reduce(space(), "statistics", n, Statistics{v}, sum, Kokkos::Min<int>(least),
                          count);
  EXPECT_EQ(sum, total + Index{5} * n);
  EXPECT_EQ(least, 5);
  EXPECT_EQ(memory_of(count)[0], n);
}

struct SumAndLargest {
  In<int*> v;
  KOKKOS_FUNCTION void operator()(Index i, Index& sum, Extreme& best) const {
    sum += v(i);
    if (v(i) <= best.val) return;
    best.val = v(i);
    best.loc = i;
  }
};

TEST_P(Reductions, TakeALocatedMaximumAmongSeveralResults) {
  const std::vector<int> v = counting(n);
  Index sum = 0;
  Extreme largest;
  wherry::parallel_reduce(space(), "both", n, SumAndLargest{v}, sum,
                          Kokkos::MaxLoc<int, Index>(largest));
  EXPECT_EQ(sum, total);
  EXPECT_EQ(largest.loc, n - 1);
}

struct SumComplex final {
  In<Kokkos::complex<double>*> z;
  KOKKOS_FUNCTION void operator()(Index i, Kokkos::complex<double>& sum) const { sum += z(i); }
};

TEST_P(Reductions, WriteToAStdComplex) {
  const std::vector<std::complex<double>> z(n, {1, -2});
  std::complex<double> sum;
  wherry::parallel_reduce(space(), "sum", n, SumComplex{z}, sum);
  EXPECT_EQ(sum, std::complex<double>(n, -2 * n));
}

struct Interval {
  int low;
  int high;
};

/// Written for current Kokkos: nothing here is volatile.
struct Hull {
  using reducer = Hull;
  using value_type = Interval;
  using result_view_type = Kokkos::View<Interval, Kokkos::HostSpace, Kokkos::MemoryUnmanaged>;
  Interval* result;

  KOKKOS_FUNCTION static void join(Interval& to, const Interval& from) {
    to = {from.low < to.low ? from.low : to.low, from.high > to.high ? from.high : to.high};
  }
  KOKKOS_FUNCTION static void init(Interval& value) { value = {1 << 30, -(1 << 30)}; }
  KOKKOS_FUNCTION Interval& reference() const { return *result; }
  KOKKOS_FUNCTION result_view_type view() const { return result_view_type(result); }
  KOKKOS_FUNCTION static bool references_scalar() { return true; }
};

struct Widen {
  In<int*> v;
  KOKKOS_FUNCTION void operator()(Index i, Interval& hull) const { Hull::join(hull, {v(i), v(i)}); }
};

TEST_P(Reductions, TakeCustomReducers) {
  const std::vector<int> v = counting(n, -3);
  Interval hull{};
  wherry::parallel_reduce(space(), "hull", n, Widen{v}, Hull{&hull});
  EXPECT_EQ(hull.low, -3);
  EXPECT_EQ(hull.high, n - 4);
}

struct Negated {};
struct Plain {};

/// The largest value, through the functor's own hooks, which Kokkos must not replace with a sum.
struct Largest {
  using value_type = int;
  In<int*> v;
  Overwrite<int*> answer;
  KOKKOS_FUNCTION void operator()(Index i, int& most) const { join(most, v(i)); }
  KOKKOS_FUNCTION void init(int& most) const { most = -1'000'000 - v.extent_int(0); }
  KOKKOS_FUNCTION void join(int& to, const int& from) const {
    to = from > to || v.size() == 0 ? from : to;
  }
  KOKKOS_FUNCTION void final(int& most) const { answer(0) = most; }

  KOKKOS_FUNCTION void operator()(Negated /*tag*/, Index i, int& most) const { join(most, -v(i)); }
  KOKKOS_FUNCTION void init(Negated /*tag*/, int& most) const { init(most); }
  KOKKOS_FUNCTION void join(Negated /*tag*/, int& to, const int& from) const { join(to, from); }
  KOKKOS_FUNCTION void final(Negated /*tag*/, int& most) const { final(most); }

  /// No hook takes this tag, so it is a sum.
  KOKKOS_FUNCTION void operator()(Plain /*tag*/, Index i, int& sum) const { sum += v(i); }
};

TEST_P(Reductions, UseTheFunctorsInitJoinAndFinal) {
  const std::vector<int> v = counting(n, 1);
  std::vector<int> answer{0};
  int most = 0;
  wherry::parallel_reduce(space(), "largest", n, Largest{v, answer}, most);
  EXPECT_EQ(most, n);
  EXPECT_EQ(answer[0], n);
  wherry::parallel_reduce(space(), "tagged, no result", wherry::Range{0, n}.tag<Negated>(),
                          Largest{v, answer});
  EXPECT_EQ(answer[0], -1);
  wherry::parallel_reduce(space(), "sum", wherry::Range{0, n}.tag<Plain>(), Largest{v, {}}, most);
  EXPECT_EQ(most, total + n);
  wherry::parallel_reduce(space(), "empty", 0, Largest{v, answer});
  EXPECT_EQ(answer[0], -1'000'000 - n);
}

struct Moments {
  double count = 0;
  double sum = 0;
  KOKKOS_FUNCTION Moments& operator+=(const Moments& other) {
    count += other.count;
    sum += other.sum;
    return *this;
  }
};

Moments moments_of(Space space, const std::vector<int>& values) {
  const auto v = wherry::in(values);
  Moments moments;
  wherry::parallel_reduce(
      space, "moments", v.size(),
      KOKKOS_LAMBDA(Index i, Moments & part) {
        part += Moments{1, 1.0 * v(i)};
      },
      moments);
  return moments;
}

TEST_P(Reductions, AddStructsWithTheirOperator) {
  const Moments moments = moments_of(space(), counting(n));
  EXPECT_EQ(moments.count, n);
  EXPECT_EQ(moments.sum, total);
}

struct LastOfEachResidue {
  using value_type = int[];
  int value_count;
  In<int*> v;
  KOKKOS_FUNCTION void operator()(Index i, int* last) const {
    if (v(i) > last[i % 3]) last[i % 3] = v(i);
  }
  KOKKOS_FUNCTION void init(int* last) const {
    for (int k = 0; k < value_count; ++k) last[k] = -1;
  }
  KOKKOS_FUNCTION void join(int* to, const int* from) const {
    for (int k = 0; k < value_count; ++k) to[k] = from[k] > to[k] ? from[k] : to[k];
  }
};

TEST_P(Reductions, ReduceArrays) {
  const std::vector<int> v = counting(n);
  const std::vector expected{n - 1, n - 3, n - 2};
  int plain[3] = {};
  wherry::parallel_reduce(space(), "residues", n, LastOfEachResidue{3, v}, plain);
  EXPECT_EQ(std::vector(plain, plain + 3), expected);
  std::vector<int> pointed_to(3);
  wherry::parallel_reduce(space(), "residues", n, LastOfEachResidue{3, v}, pointed_to.data());
  EXPECT_EQ(pointed_to, expected);
  const DeviceView<int*> device("device", 3);
  wherry::parallel_reduce(space(), "residues", n, LastOfEachResidue{3, v}, device);
  EXPECT_EQ(memory_of(device), expected);
}

struct SumGrid {
  In<int**> grid;
  KOKKOS_FUNCTION void operator()(Index i, Index j, Index& sum) const { sum += grid(i, j); }
};

struct SumRows {
  In<int**> grid;
  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team, Index& sum) const {
    for (int j = team.team_rank(); j < grid.extent_int(1); j += team.team_size())
      sum += grid(team.league_rank(), j);
  }
};

TEST_P(Reductions, TakeEveryPolicyAndGiveTheIdentityForAnEmptyOne) {
  const std::vector<int> v = counting(n);
  const auto grid = wherry::in(v.data(), 100, 100);
  const auto sum_over = [](const auto& policy, const auto& functor) {
    Index sum = -1;
    wherry::parallel_reduce(space(), "sum", policy, functor, sum);
    return sum;
  };
  EXPECT_EQ(sum_over(wherry::MDRange<2>{{0, 0}, {100, 100}}, SumGrid{grid}), total);
  EXPECT_EQ(sum_over(wherry::Teams{100}, SumRows{grid}), total);
  wherry::reset_transfers();
  EXPECT_EQ(sum_over(0, Sum{v}), 0);
  EXPECT_EQ(sum_over(wherry::MDRange<2>{{0, 0}, {0, 100}}, SumGrid{grid}), 0);
  EXPECT_EQ(sum_over(wherry::Teams{0}, SumRows{grid}), 0);
  EXPECT_EQ(moved(), Moved(0, 0));
}
