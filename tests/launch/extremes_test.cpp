// Ties and identities of the built-in reducers, which must not depend on the space.

#include <limits>

#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Extremes);

template <class T>
using Located = typename Kokkos::MaxLoc<T, int>::value_type;

template <class T>
struct WithPlace {
  KOKKOS_FUNCTION Located<T> operator()(T value, Index i) const {
    Located<T> located;
    located.val = value;
    located.loc = static_cast<int>(i);
    return located;
  }
};

template <class Reducer, class T>
int place_by_map(Space space, const std::vector<T>& v) {
  Located<T> best;
  wherry::map_reduce(space, "best", std::tuple{Reducer(best)}, WithPlace<T>{}, v,
                     wherry::indices(v.size()));
  return best.loc;
}

struct FindLargest {
  In<double*> v;
  KOKKOS_FUNCTION void operator()(Index i, Located<double>& best) const {
    if (v(i) <= best.val) return;
    best.val = v(i);
    best.loc = static_cast<int>(i);
  }
};

TEST_P(Extremes, TakeTheFirstOfEqualValues) {
  std::vector<double> v(100'000);
  for (const int place : {7, 512, 513, 50'000, 99'999}) v[place] = 3, v[place - 2] = -3;
  EXPECT_EQ((place_by_map<Kokkos::MaxLoc<double, int>>(space(), v)), 7);
  EXPECT_EQ((place_by_map<Kokkos::MinLoc<double, int>>(space(), v)), 5);
  Located<double> best;
  wherry::parallel_reduce(space(), "largest", v.size(), FindLargest{v},
                          Kokkos::MaxLoc<double, int>(best));
  EXPECT_EQ(best.loc, 7);
}

TEST_P(Extremes, FindThePlaceOfValuesThatEqualTheIdentity) {
  EXPECT_EQ((place_by_map<Kokkos::MaxLoc<unsigned, int>>(space(), std::vector<unsigned>(1000))), 0);
  const std::vector<double> lowest(1000, -std::numeric_limits<double>::infinity());
  EXPECT_EQ((place_by_map<Kokkos::MaxLoc<double, int>>(space(), lowest)), 0);
}

struct BothSigns {
  KOKKOS_FUNCTION Kokkos::pair<double, double> operator()(double value) const {
    return {value, -value};
  }
};

struct LeastAndMost {
  In<double*> v;
  KOKKOS_FUNCTION void operator()(Index i, double& least) const {
    if (v(i) < least) least = v(i);
  }
  KOKKOS_FUNCTION void operator()(Index i, double& least, double& most) const {
    (*this)(i, least);
    if (-v(i) > most) most = -v(i);
  }
};

TEST_P(Extremes, MayBeInfinite) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const std::vector<double> v(5000, infinity);
  double least = 0;
  double most = 0;
  const auto take = [&] { return std::pair{std::exchange(least, 0), std::exchange(most, 0)}; };
  wherry::parallel_reduce(space(), "least", v.size(), LeastAndMost{v}, Kokkos::Min<double>(least));
  EXPECT_EQ(take().first, infinity);
  wherry::parallel_reduce(space(), "both", v.size(), LeastAndMost{v}, Kokkos::Min<double>(least),
                          Kokkos::Max<double>(most));
  EXPECT_EQ(take(), (std::pair{infinity, -infinity}));
  wherry::map_reduce(space(), "both",
                     std::tuple{Kokkos::Min<double>(least), Kokkos::Max<double>(most)}, BothSigns{},
                     v);
  EXPECT_EQ(take(), (std::pair{infinity, -infinity}));
}

TEST_P(Extremes, PassOverANanWhereverItIs) {
  for (const int place : {0, 1, 2500, 4999}) {
    std::vector<double> v = counting<double>(5000, 10);
    v[place] = std::numeric_limits<double>::quiet_NaN();
    double least = 0;
    double most = 0;
    wherry::map_reduce(space(), "both",
                       std::tuple{Kokkos::Min<double>(least), Kokkos::Max<double>(most)},
                       BothSigns{}, v);
    EXPECT_EQ(least, place == 0 ? 11 : 10);
    EXPECT_EQ(most, -least);
  }
}
