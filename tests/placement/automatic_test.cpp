#include <cmath>

#include "base/clock.hpp"
#include "device/host_threads.hpp"
#include "support/kernels.hpp"
#include "support/pretend.hpp"

TEST_ON_EACH_REAL_SPACE(Automatic);
using AnyMachine = Clean;

struct Visit {
  InOut<int*> visits;
  Overwrite<Space*> seen;
  KOKKOS_FUNCTION void operator()(Index i) const {
    ++visits(i);
    seen(i) = space_here();
  }
};

struct Where {
  KOKKOS_FUNCTION Space operator()(int /*input*/) const { return space_here(); }
};

struct TeamSize {
  Overwrite<int*> size;
  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    if (team.team_rank() == 0) size(team.league_rank()) = team.team_size();
  }
};

/// Takes at least 50 µs for each point.
struct Linger {
  In<int*> unused;
  KOKKOS_FUNCTION void operator()(Index /*i*/) const {
    WHERRY_ON_HOST((for (const double start = wherry::detail::seconds_now();
                         wherry::detail::seconds_now() - start < 5e-5;){}))
  }
};

namespace {

bool has(Space space) { return wherry::detail::is_built_in(space); }

}  // namespace

TEST_P(Automatic, RunsEachKindOfCallOnceOnTheFastestSpace) {
  const Favouring machine(space());
  wherry::set_default_space(Space::automatic);
  std::vector<int> visits(3);
  std::vector<Space> seen(3);
  for (int call = 1; call <= 8; ++call) {
    wherry::parallel_for("visit", 3, Visit{visits, seen});
    EXPECT_EQ(visits, std::vector(3, call));
    EXPECT_EQ(seen, std::vector(3, space()));
  }
  EXPECT_EQ(sum_of(Space::automatic, visits), 24);
  EXPECT_EQ(wherry::map("where", Where{}, visits).get()(2), space());
  const auto space_of = [](const auto& exec, const auto& /*view*/) {
    return wherry::detail::ExecutionTraits<std::decay_t<decltype(exec)>>::space;
  };
  EXPECT_EQ(wherry::with_views(Space::automatic, "lend", space_of, wherry::in(visits)), space());
  for (const char* label : {"visit", "sum", "where", "lend"})
    EXPECT_EQ(wherry::explain(label).space, space()) << label;
}

TEST_P(Automatic, ExplainPredictsEverySpaceAndRunsNothing) {
  const Favouring machine(space());
  const wherry::Array<int*> v("v", counting(1000));
  const wherry::Explanation before = wherry::explain("twice", 1000, Double<>{v});
  EXPECT_EQ(before.space, space());
  ASSERT_EQ(before.predictions.size(), real_spaces_built_in().size());
  for (const wherry::Prediction& each : before.predictions) {
    EXPECT_FALSE(each.is_measured);
    EXPECT_EQ(each.seconds >= 1e6, each.space != space());
    EXPECT_EQ(each.move_seconds, each.space == Space::cuda ? 1e-3 : 0);
    EXPECT_EQ(each.copy_seconds, 0);
  }
  std::vector<int> borrowed(1000);
  for (const auto& each : wherry::explain("twice", 1000, Double<>{borrowed}).predictions) {
    EXPECT_EQ(each.copy_seconds > 0, each.space == Space::cuda);
    EXPECT_EQ(each.move_seconds, 0);
  }
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(v.get()(999), 999);
  EXPECT_TRUE(throws([] { return wherry::explain("twice"); }, {"knows no call", "\"twice\""}));

  for (int call = 0; call < 2; ++call) twice(Space::automatic, v);
  wherry::fence();
  std::ostringstream after;
  after << wherry::explain("twice", 1000, Double<>{v});
  const std::string name = wherry::space_name(space());
  EXPECT_TRUE(holds(after.str(), {"workunit \"twice\" (automatic_test.cpp:", "runs on " + name,
                                  "\n  " + name, "s measured"}));
}

TEST_P(Automatic, TheReportSaysWhereAndWhy) {
  const Favouring machine(space());
  const wherry::Array<int*> v("v", 5);
  for (int step = 0; step < 20; ++step)
    wherry::parallel_for(Space::automatic, "step " + std::to_string(step), 5, Double<>{v});
  const std::string name = wherry::space_name(space());
  EXPECT_TRUE(holds(report_text(), {"Where:\n  workunit \"step #\"",
                                    "5 points: 12 calls on " + name, "last on " + name + ": "}));
  EXPECT_TRUE(holds(
      report_text(wherry::report_json),
      {"\"points\": 5, \"calls\": {\"" + name + "\": 12}", "\"predictions\": [{\"space\": "}));
  wherry::reset_transfers();
  EXPECT_EQ(report_text(), "wherry: no data has moved\n");
}

TEST_P(Automatic, AFewNumberedLabelsAreToldApart) {
  const Favouring machine(space());
  std::vector<int> v{0};
  for (const char* label : {"stage1", "stage2"})
    wherry::parallel_for(Space::automatic, label, 1, Double<>{v});
  EXPECT_TRUE(holds(wherry::explain("stage1").workunit, {"\"stage1\""}));
  EXPECT_TRUE(throws([] { return wherry::explain("stage3"); }, {"knows no call"}));
}

TEST_P(Automatic, KeepsToSpacesThatHaveRoomForTheTeam) {
  const Favouring machine(space());
  std::vector<int> size(2);
  const auto launch = [&](int wanted) {
    wherry::parallel_for(Space::automatic, "teams", wherry::Teams{2, wanted}, TeamSize{size});
  };
  if (has(Space::cuda) || (has(Space::openmp) && wherry::detail::host_thread_count() > 1)) {
    launch(2);
    EXPECT_EQ(size, (std::vector{2, 2}));
    EXPECT_NE(wherry::explain("teams", wherry::Teams{2, 2}, TeamSize{size}).space, Space::serial);
  }
  EXPECT_TRUE(throws<wherry::SpaceError>([&] { launch(100'000); }, {"teams of 100000 threads"}));
  EXPECT_TRUE(throws<wherry::ShapeError>([&] { launch(0); }, {"team size of 0"}));
}

TEST_P(Automatic, AvoidsCopiesThatAreOff) {
  const Favouring machine(space());
  wherry::set_mismatch(wherry::Mismatch::error);
  std::vector<int> on_host{1};
  const auto on_device = counted(DeviceView<int*>("v", 2));
  twice(Space::automatic, on_host);
  twice(Space::automatic, on_device);
  EXPECT_EQ(on_host[0], 2);
  EXPECT_EQ(memory_of(on_device)[1], 2);
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_P(Automatic, StaysOnTheHostWithDataThatDoesNotFit) {
  const Favouring machine(space());
  wherry::set_device_memory_limit(1000);
  std::vector<int> v(1000, 1);
  twice(Space::automatic, v);
  EXPECT_EQ(v, std::vector(1000, 2));
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_P(Automatic, ASettledLoopStillSeesAChangeOfTheRules) {
  const Favouring machine(space());
  std::vector<int> v{0};
  for (int settled = 8; settled < 16; ++settled) {
    for (int call = 0; call < settled; ++call) twice(Space::automatic, v);
    const wherry::MismatchScope no_copies(wherry::Mismatch::error);
    EXPECT_NO_THROW(twice(Space::automatic, v));
  }
}

TEST_P(Automatic, AnEmptyPolicyMovesNothing) {
  const Favouring machine(space());
  std::vector<int> v{1};
  wherry::parallel_for(Space::automatic, "none", 0, Double<>{v});
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_TRUE(throws<wherry::ShapeError>(
      [&] {
        wherry::parallel_for(Space::automatic, "back", wherry::Range{1, 0}, Double<>{v});
      },
      {"before it begins"}));
  EXPECT_TRUE(
      throws([&] { return wherry::explain("back", -5, Double<>{v}); }, {"before it begins"}));
  EXPECT_EQ(report_text(), "wherry: no data has moved\n");
}

TEST_F(AnyMachine, ExplainSaysWhenThereIsNoChoice) {
  std::vector<int> v{1};
  const auto fixed = wherry::explain("fixed", Kokkos::RangePolicy<HostExec>(0, 1), Double<>{v});
  EXPECT_EQ(fixed.space, wherry::detail::ExecutionTraits<HostExec>::space);
  EXPECT_TRUE(holds(fixed.reason, {"fixes the space"}));
  EXPECT_TRUE(holds(wherry::explain("plain", 1, Where{}).reason, {"no accessors"}));
}

TEST_F(AnyMachine, TheReportNamesAFixedSpaceThatFitsPoorly) {
  if (!has(Space::serial) || !has(Space::openmp)) GTEST_SKIP() << "it needs two host spaces";
  const std::vector<int> v(64);
  for (const Space favourite : {Space::openmp, Space::serial}) {
    const Favouring machine(favourite);
    for (int call = 0; call < 5; ++call)
      wherry::parallel_for(Space::serial, "linger", 64, Linger{v});
    EXPECT_EQ(wherry::explain("linger").reason, "that space was asked for");
    if (favourite == Space::serial) {
      EXPECT_EQ(report_text(), "wherry: no data has moved\n");
      continue;
    }
    EXPECT_TRUE(holds(report_text(), {"poor fit: workunit \"linger\"", "ran 5 times on serial",
                                      "openmp would take about", "Space::automatic"}));
    EXPECT_TRUE(holds(report_text(wherry::report_json),
                      {"\"kind\": \"poor fit\", \"workunit\": \"linger\""}));
  }
}

TEST_F(AnyMachine, IsMeasuredAtTheFirstAutomaticCallAndNotBefore) {
  wherry::detail::pretend_machine(nullptr);
  std::vector<int> v{1};
  const Space first = real_spaces_built_in().front();
  twice(first, v);
  EXPECT_FALSE(wherry::detail::known_machine().speeds[first]);
  twice(Space::automatic, v);
  EXPECT_EQ(moved(), Moved(0, 0));
  for (const Space space : real_spaces_built_in()) {
    const auto speeds = wherry::detail::known_machine().speeds[space].value();
    for (const double constant : {speeds.latency, speeds.reduce_latency, speeds.bandwidth,
                                  speeds.cache_bandwidth, speeds.pace, speeds.width}) {
      EXPECT_TRUE(std::isfinite(constant) && constant > 0) << wherry::space_name(space);
    }
  }
}

TEST_F(AnyMachine, ThatWasBusyIsMeasuredAgainWhenItsTimeHasCome) {
  if (!has(Space::openmp)) GTEST_SKIP() << "it needs OpenMP";
  const Favouring restores(Space::serial);
  wherry::detail::Machine busy = wherry::detail::known_machine();
  ASSERT_TRUE(busy.was_busy());
  for (const double wait : {1e6, 0.0}) {
    busy.next_try[Space::openmp] = wherry::detail::seconds_now() + wait;
    wherry::detail::pretend_machine(&busy);
    EXPECT_EQ(wherry::detail::machine().speeds[Space::openmp].value().latency == 1e6, wait > 0);
  }
}

TEST_F(AnyMachine, HistoryStaysBoundedAndKeepsWhatIsInUse) {
  const Favouring machine(real_spaces_built_in().front());
  std::vector<int> v{0};
  for (int number = 0; number < 6000; ++number) {
    std::string label;
    for (const char digit : std::to_string(number)) label += static_cast<char>(digit - '0' + 'a');
    wherry::parallel_for(Space::automatic, label, 1, Double<>{v});
    twice(Space::automatic, v);
  }
  EXPECT_TRUE(holds(report_text(), {"1 point: 6000 calls"}));
  const auto lock = wherry::detail::lock_history();
  EXPECT_LE(wherry::detail::all_records().size(), 4096U);
}
