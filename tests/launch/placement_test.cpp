// The rules for where a launch runs.

#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Placement);

using wherry::SpaceError;
using DefaultExec = Kokkos::DefaultExecutionSpace;

constexpr Space host_space = wherry::detail::ExecutionTraits<HostExec>::space;
constexpr Space kokkos_space = wherry::detail::ExecutionTraits<DefaultExec>::space;

struct Report {
  InOut<Space*> seen;
  KOKKOS_FUNCTION void operator()(Index /*i*/) const { seen(0) = space_here(); }
};

/// Compiles for the host alone.
struct ReportFromHost {
  InOut<Space*> seen;
  std::string host_only = "text";
  void operator()(Index /*i*/) const { seen(host_only.size() - 4) = space_here(); }
};
struct FixedToHost : ReportFromHost {
  using execution_space = HostExec;
};

TEST_P(Placement, TheCallComesBeforeTheDefaultSpace) {
  std::vector<Space> seen(1, Space::automatic);
  wherry::set_default_space(space());
  wherry::parallel_for("default", 1, Report{seen});
  EXPECT_EQ(seen[0], seen_as(space()));
  EXPECT_EQ(moved().first, 4 * copies_host());

  wherry::set_default_space(space() == Space::emulated ? host_space : Space::emulated);
  wherry::parallel_for(space(), "call", 1, Report{seen});
  EXPECT_EQ(seen[0], seen_as(space()));
  EXPECT_EQ(moved().first, 4 * copies_host());
}

TEST_P(Placement, AnInstanceAKokkosPolicyOrTheFunctorFixesTheSpaceAndOnlyItIsCompiled) {
  wherry::set_default_space(space());
  std::vector<Space> seen(4, Space::automatic);
  const auto at = [&](int i) { return ReportFromHost{wherry::inout(&seen[i], 1)}; };
  wherry::parallel_for(HostExec{}, "instance", 1, at(0));
  wherry::parallel_for("policy", Kokkos::RangePolicy<HostExec>(0, 1), at(1));
  wherry::parallel_for("functor", 1, FixedToHost{at(2)});
  wherry::parallel_for(HostExec{}, "all three", Kokkos::RangePolicy<HostExec>(0, 1),
                       FixedToHost{at(3)});
  EXPECT_EQ(seen, std::vector<Space>(4, host_space));
  const Index emulated_bytes = space() == Space::emulated ? 8 : 0;  // of the two with no instance
  EXPECT_EQ(moved(), Moved(emulated_bytes, emulated_bytes));
}

TEST_P(Placement, AConflictingWhereIsAnError) {
  std::vector<Space> seen(1, Space::automatic);
  const auto by_policy = [&] {
    wherry::parallel_for(space(), "clash", Kokkos::RangePolicy<HostExec>(0, 1),
                         ReportFromHost{seen});
  };
  const auto by_functor = [&] { wherry::parallel_for(space(), "clash", 1, FixedToHost{{seen}}); };
  if (space() == host_space || space() == Space::emulated) {
    by_policy();
    by_functor();
    EXPECT_EQ(seen[0], host_space);
  } else {
    const std::string asked = std::string("asked to run on ") + wherry::space_name(space());
    EXPECT_TRUE(throws<SpaceError>(
        by_policy, {"\"clash\"", asked, "Kokkos policy", wherry::space_name(host_space)}));
    EXPECT_TRUE(throws<SpaceError>(by_functor, {asked, "execution_space"}));
    EXPECT_EQ(seen[0], Space::automatic);
  }
}

struct PlainReport {
  Kokkos::View<Space*> seen;
  KOKKOS_FUNCTION void operator()(int /*i*/) const { seen(0) = space_here(); }
};
struct CountSpace {
  Space wanted;
  KOKKOS_FUNCTION void operator()(Index /*i*/, int& count) const {
    count += space_here() == wanted ? 1 : 0;
  }
};

TEST_P(Placement, AFunctorWithNoAccessorsRunsWhereKokkosWouldUnlessTold) {
  const PlainReport plain{Kokkos::View<Space*>("seen", 1)};
  for (const Space preferred : {space(), Space::automatic}) {
    wherry::set_default_space(preferred);
    wherry::parallel_for("plain", 1, plain);
    EXPECT_EQ(memory_of(plain.seen)[0], kokkos_space);
  }
  wherry::parallel_for(Space::automatic, "plain", 1, plain);
  EXPECT_EQ(memory_of(plain.seen)[0], kokkos_space);

  int count = 0;
  wherry::parallel_reduce(space(), "told", 3, CountSpace{seen_as(space())}, count);
  EXPECT_EQ(count, 3);
}

template <class View>
struct Mixed {
  double scale;
  InOut<int*> v;
  struct {
    int padding[2];
    View raw;
  } nested;
  KOKKOS_FUNCTION void operator()(Index i) const { v(i) += nested.raw(i); }
};

TEST_P(Placement, AFunctorThatMixesRawViewsWithAccessorsMustFixItsSpace) {
  std::vector<int> v{10, 10};
  const Mixed<HostView<int*>> mixed{1, v, {{}, counted(HostView<int*>("raw", 2))}};
  wherry::set_default_space(space());
  EXPECT_TRUE(throws<SpaceError>([&] { wherry::parallel_for("mixed", 2, mixed); },
                                 {"\"mixed\" (placement_test.cpp:", wherry::space_name(space()),
                                  "raw View in HostSpace", "fix the space"}));
  EXPECT_TRUE(throws<SpaceError>([&] { return wherry::explain("mixed", 2, mixed); },
                                 {"wherry::parallel_for(Kokkos::"}));
  if (copies_host() == 1) {
    EXPECT_TRUE(throws<SpaceError>([&] { wherry::parallel_for(space(), "mixed", 2, mixed); },
                                   {"raw View in HostSpace"}));
  } else {
    wherry::parallel_for(space(), "mixed", 0, mixed);
  }
  wherry::parallel_for(HostExec{}, "mixed", 2, mixed);
  EXPECT_EQ(v, (std::vector{10, 11}));
}

void plain_lambda_on(Space space, const Kokkos::View<int*>& raw) {
  wherry::parallel_for(
      space, "lambda", 1, KOKKOS_LAMBDA(Index i) { raw(i) = 7; });
}

TEST_P(Placement, ARawViewThatTheSpaceCannotReachIsAnError) {
  const PlainReport plain{Kokkos::View<Space*>("seen", 1)};
  const Kokkos::View<int*> raw("raw", 1);
  if (has_device && space() != Space::cuda) {
    EXPECT_TRUE(throws<SpaceError>([&] { wherry::parallel_for(space(), "plain", 1, plain); },
                                   {"raw View in CudaSpace"}));
    EXPECT_TRUE(
        throws<SpaceError>([&] { plain_lambda_on(space(), raw); }, {"raw View in CudaSpace"}));
  } else {
    plain_lambda_on(space(), raw);
    EXPECT_EQ(memory_of(raw)[0], 7);
  }
}

using DefaultMember = Kokkos::TeamPolicy<>::member_type;

void team_lambda_on_instance(std::vector<int>& ranks) {
  const auto v = wherry::inout(ranks);
  wherry::parallel_for(
      DefaultExec{}, "teams", wherry::Teams{2, 1},
      KOKKOS_LAMBDA(const DefaultMember& team) { v(team.league_rank()) += 1; });
}
void team_lambda_anywhere(std::vector<int>& ranks) {
  const auto v = wherry::inout(ranks);
  wherry::parallel_for(
      "teams", wherry::Teams{2, 1},
      KOKKOS_LAMBDA(const DefaultMember& team) { v(team.league_rank()) += 1; });
}
int plain_team_lambda() {
  int teams = 0;
  wherry::parallel_reduce(
      "teams", wherry::Teams{3, 1}, KOKKOS_LAMBDA(const DefaultMember&, int& count) { ++count; },
      teams);
  return teams;
}

TEST_P(Placement, ATeamLambdaStaysOnTheSpaceOfItsMember) {
  wherry::set_default_space(space());
  std::vector<int> ranks{0, 0};
  team_lambda_on_instance(ranks);
  EXPECT_EQ(ranks, (std::vector{1, 1}));
  EXPECT_EQ(plain_team_lambda(), 3);
  team_lambda_anywhere(ranks);
  EXPECT_EQ(ranks, (std::vector{2, 2}));
}
