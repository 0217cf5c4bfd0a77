#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Policies);

using wherry::MDRange;
using wherry::Range;
using wherry::Teams;

struct Negate {};

struct Visit {
  InOut<int*> visits;
  KOKKOS_FUNCTION void operator()(Index i) const { visits(i + 2) += 1; }
  KOKKOS_FUNCTION void operator()(Negate /*tag*/, Index i) const { visits(i + 2) -= 1; }
};

TEST_P(Policies, CountsAndRangesVisitEachIndexOnce) {
  std::vector<int> visits(6, 0);
  wherry::parallel_for(space(), "count", 2U, Visit{visits});
  wherry::parallel_for(space(), "range", Range{-2, std::size_t{1}}, Visit{visits});
  wherry::parallel_for(space(), "tagged", Range{3, 4}.tag<Negate>(), Visit{visits});
  wherry::parallel_for(space(), "rank 1", MDRange<1>{{3}, {4}}.tag<Negate>(), Visit{visits});
  EXPECT_EQ(visits, (std::vector{1, 1, 2, 1, 0, -2}));
}

struct Stamp {
  InOut<int***> cube;
  KOKKOS_FUNCTION void operator()(Index i, Index j, Index k) const { cube(i, j, k) += 1; }
  KOKKOS_FUNCTION void operator()(Negate /*tag*/, Index i, Index j) const { cube(0, i, j) -= 1; }
};

namespace {
template <class Layout>
void expect_a_box_is_visited_once(Space space) {
  const HostView<int***, Layout> cube("cube", 5, 7, 90);
  wherry::parallel_for(space, "box", MDRange<3>{{1, 2, 3}, {4, 7, cube.extent(2)}}, Stamp{cube});
  wherry::parallel_for(space, "face", MDRange<2>{{0, 0}, {2, 70}}.tag<Negate>(), Stamp{cube});
  for (int n = 0; n < 5 * 7 * 90; ++n) {
    const int i = n / 630;
    const int j = n / 90 % 7;
    const int k = n % 90;
    ASSERT_EQ(cube(i, j, k),
              int(i >= 1 && i < 4 && j >= 2 && k >= 3) - int(i == 0 && j < 2 && k < 70));
  }
}
}  // namespace

TEST_P(Policies, MDRangesVisitTheirBoxOnceInEitherLayout) {
  expect_a_box_is_visited_once<Kokkos::LayoutRight>(space());
  expect_a_box_is_visited_once<Kokkos::LayoutLeft>(space());
}

TEST_P(Policies, AnMDRangeMayBeVeryLongInAnyDimension) {
  const HostView<int***, Kokkos::LayoutLeft> needle("needle", 1, 2, 300'000);
  wherry::parallel_for(space(), "needle", MDRange<3>{{0, 0, 0}, {1, 2, 300'000}}, Stamp{needle});
  EXPECT_EQ(memory_of(needle), std::vector<int>(600'000, 1));
}

struct SixDeep {
  InOut<int******> v;
  KOKKOS_FUNCTION void operator()(Index a, Index b, Index c, Index d, Index e, Index f) const {
    v(a, b, c, d, e, f) += 1;
  }
};

TEST_P(Policies, SixDimensionsWork) {
  const HostView<int******> v("v", 2, 3, 2, 3, 2, 20);
  wherry::parallel_for(space(), "six", MDRange<6>{{0, 0, 0, 0, 0, 0}, {2, 3, 2, 3, 2, 20}},
                       SixDeep{v});
  EXPECT_EQ(memory_of(v), std::vector<int>(1440, 1));
}

/// Reverses each row through both levels of scratch.
struct ReverseRows {
  InOut<int**> rows;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const int n = rows.extent_int(1);
    const int row = team.league_rank();
    auto* fast = static_cast<int*>(team.team_scratch(0).get_shmem(n * sizeof(int)));
    auto* slow = static_cast<int*>(team.team_scratch(1).get_shmem(n * sizeof(int)));
    auto* own = static_cast<int*>(team.thread_scratch(0).get_shmem(sizeof(int)));
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, n), [&](int j) { fast[j] = rows(row, j); });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, n),
                         [&](int j) { slow[j] = fast[n - 1 - j]; });
    team.team_barrier();
    Kokkos::parallel_for(Kokkos::TeamVectorRange(team, n),
                         [&](int j) { rows(row, j) = own == nullptr ? -1 : slow[j]; });
  }

  template <class Member>
  KOKKOS_FUNCTION void operator()(Negate /*tag*/, const Member& team) const {
    Kokkos::single(Kokkos::PerTeam(team), [&] { rows(team.league_rank(), 0) = -team.team_size(); });
  }
};

// Kokkos from 5.1 gives a host team 32 KiB, and earlier ones as much as it asks for.
TEST_P(Policies, TeamsGetMuchScratchOrAreRefusedBeforeDataMoves) {
  const auto rows = counted(HostView<int**>("rows", 2, 4));
  const auto reverse = [&](Space where) {
    wherry::parallel_for(where, "reverse", Teams{2}.scratch(0, 40 << 10, 16).scratch(1, 64),
                         ReverseRows{rows});
  };
  if (KOKKOS_VERSION >= 50100 && space() != Space::cuda) {
    EXPECT_TRUE(throws<wherry::SpaceError>([&] { reverse(space()); }, {"level 0 scratch"}));
    EXPECT_EQ(moved(), Moved(0, 0));
    if (!has_device) return;
    reverse(Space::automatic);
  } else {
    reverse(space());
  }
  EXPECT_EQ(rows(1, 3), 4);
}

TEST_P(Policies, TeamsGetTheirScratchSizeAndTag) {
  std::vector<int> v = counting(8);
  const ReverseRows reverse{wherry::inout(v.data(), 2, 4)};
  wherry::parallel_for(space(), "reverse", Teams{2}.scratch(0, 64, 16).scratch(1, 64), reverse);
  EXPECT_EQ(v, (std::vector{3, 2, 1, 0, 7, 6, 5, 4}));
  wherry::parallel_for(space(), "reverse",
                       Teams{1, Kokkos::AUTO, 4}.scratch(1, 64).scratch(0, 64, 16), reverse);
  wherry::parallel_for(space(), "tagged", Teams{2, 1}.tag<Negate>(), reverse);
  EXPECT_EQ(v, (std::vector{-1, 1, 2, 3, -1, 6, 5, 4}));
}

TEST_P(Policies, AnImpossibleTeamSizeIsAnErrorThatChangesNothing) {
  std::vector<int> v = counting(8);
  const ReverseRows reverse{wherry::inout(v.data(), 2, 4)};
  EXPECT_TRUE(throws<wherry::SpaceError>(
      [&] {
        wherry::parallel_for(space(), "crowd", Teams{2, 5000}.tag<Negate>(), reverse);
      },
      {"\"crowd\"", "5000 threads", wherry::space_name(space()), "at most"}));
  EXPECT_EQ(v, counting(8));
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_P(Policies, EmptyOnesMoveNothingAndLeaveAnOverwriteAlone) {
  const std::vector<int> from(3, 0);
  std::vector<int> to{1, 2, 3};
  wherry::parallel_for(space(), "none", 0, Copy<>{from, to});
  wherry::parallel_for(space(), "none", Range{2, 2}, Copy<>{from, to});
  wherry::parallel_for(space(), "none", MDRange<3>{{0, 0, 0}, {1, 0, 3}},
                       Stamp{wherry::inout(to.data(), 1, 1, 3)});
  wherry::parallel_for(space(), "none", Teams{0}, ReverseRows{wherry::inout(to.data(), 1, 3)});
  wherry::parallel_for("none", Kokkos::RangePolicy<>(1, 1), Copy<>{from, to});
  wherry::parallel_for("none", Kokkos::MDRangePolicy<Kokkos::Rank<3>>({0, 0, 0}, {1, 0, 3}),
                       Stamp{wherry::inout(to.data(), 1, 1, 3)});
  wherry::parallel_for("none", Kokkos::TeamPolicy<>(0, 1),
                       ReverseRows{wherry::inout(to.data(), 1, 3)});
  EXPECT_EQ(to, (std::vector{1, 2, 3}));
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_P(Policies, InvalidOnesAreErrors) {
  const auto launch = [](const auto& policy, const auto& functor) {
    return [=] { wherry::parallel_for(space(), "bad", policy, functor); };
  };
  using wherry::ShapeError;
  EXPECT_TRUE(throws<ShapeError>(launch(-1, Visit{}), {"\"bad\"", "ends at -1", "begins at 0"}));
  EXPECT_TRUE(throws<ShapeError>(launch(std::size_t{0} - 1, Visit{}), {"ends at -1"}));
  EXPECT_TRUE(throws<ShapeError>(launch(MDRange<3>{{0, 5, 0}, {1, 4, 1}}, Stamp{}),
                                 {"(1, 4, 1)", "(0, 5, 0)"}));
  constexpr Index vast = Index{1} << 40;
  EXPECT_TRUE(
      throws<ShapeError>(launch(MDRange<3>{{0, 0, 0}, {vast, vast, 1}}, Stamp{}), {"too many"}));
  EXPECT_TRUE(throws<ShapeError>(launch(Teams{Index{1} << 32}, ReverseRows{}),
                                 {"league size of 4294967296"}));
  EXPECT_TRUE(throws<ShapeError>(launch(Teams{1, 0}, ReverseRows{}), {"team size of 0"}));
  EXPECT_TRUE(throws<ShapeError>(launch(Teams{1, 1, 3}, ReverseRows{}), {"power of two"}));
  EXPECT_TRUE(
      throws<ShapeError>(launch(Teams{1}.scratch(1, 2'000'000'000, 2'000'000'000), ReverseRows{}),
                         {"scratch size of 4000000000"}));
  EXPECT_TRUE(throws<ShapeError>([] { return Teams{1}.scratch(2, 8); }, {"level 0 or 1"}));
  EXPECT_TRUE(throws<ShapeError>([] { return Teams{1}.scratch(0, -8); }, {"not -8"}));
}

TEST(KokkosPolicies, AreTakenAsTheyAre) {
  std::vector<int> v(4, 0);
  wherry::parallel_for(
      "range", Kokkos::RangePolicy<Negate, Kokkos::Schedule<Kokkos::Dynamic>>(0, 2), Visit{v});
  wherry::parallel_for("box", Kokkos::MDRangePolicy<Kokkos::Rank<3>>({0, 0, 0}, {1, 1, 3}),
                       Stamp{wherry::inout(v.data(), 1, 1, 4)});
  EXPECT_EQ(v, (std::vector{1, 1, 0, -1}));
  const auto teams = Kokkos::TeamPolicy<>(1, 1)
                         .set_scratch_size(0, Kokkos::PerTeam(64), Kokkos::PerThread(16))
                         .set_scratch_size(1, Kokkos::PerTeam(64));
  wherry::parallel_for("teams", teams, ReverseRows{wherry::inout(v.data(), 1, 4)});
  EXPECT_EQ(v, (std::vector{-1, 0, 1, 1}));
}
