#include <wherry/kokkos.hpp>

#include "graph/steps.hpp"
#include "support/threads.hpp"

namespace graphs {

namespace kk = wherry::kokkos;

TEST_ON_EACH_SPACE(Graphs);

struct MixBox {
  InOut<Word**> a;
  KOKKOS_FUNCTION void operator()(Index i, Index j) const { a(i, j) = mixed(a(i, j), i * 3 + j); }
};

struct MixInTeams {
  InOut<Word*> v;
  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    if (team.team_rank() == 0) v(team.league_rank()) = mixed(v(team.league_rank()), 5);
  }
};

struct Total {
  In<Word*> v;
  KOKKOS_FUNCTION void operator()(Index i, Word& sum) const { sum += v(i); }
};

struct AddAll {
  In<Word*> sums;
  InOut<Word*> v;
  KOKKOS_FUNCTION void operator()(Index i) const { v(i) += sums(0) + 3 * sums(1) + 5 * sums(2); }
};

template <int length>
struct LookUp {
  InOut<Word*> v;
  Word table[length];
  KOKKOS_FUNCTION void operator()(Index i) const { v(i) += table[v(i) % length]; }
};

struct Xor {
  KOKKOS_FUNCTION Word operator()(Word a, Word b) const { return a ^ (b >> 1); }
};

/// Each kind of call, with each one's output read by another.
struct EveryCall {
  static constexpr Index n = 3000;

  void operator()(bool has_teams) const {
    wherry::parallel_for("range", n, Mix{u, v});
    wherry::parallel_for("policy", Kokkos::RangePolicy<>(0, n), Mix{v, u, 3});
    wherry::parallel_for("box", wherry::MDRange<2>{{0, 0}, {n, 20}}, MixBox{rows});
    if (has_teams) wherry::parallel_for("teams", wherry::Teams{40}, MixInTeams{u});
    wherry::deep_copy(columns, rows);
    wherry::map_into("map", std::tie(v), Xor{}, u, wherry::subview(columns, Kokkos::ALL, 7));
    wherry::parallel_reduce("reduce", n, Total{v}, wherry::subview(sums, 0));
    wherry::parallel_scan("scan", n, ScanInPlace<Word>{v}, wherry::subview(sums, 1));
    wherry::map_reduce("map_reduce", std::tuple{wherry::subview(sums, 2)}, Xor{}, u, v);
    wherry::parallel_for("add", n, AddAll{sums, u});
    const auto large = std::make_unique<LookUp<10'000>>(LookUp<10'000>{u, {}});
    std::iota(std::begin(large->table), std::end(large->table), 0);
    wherry::parallel_for("large", n, *large);
    wherry::deep_copy(wherry::subview(v, std::pair(0, 9)), Word{4});
  }

  std::vector<Word> values() const {
    std::vector<Word> all = memory_of(u.get());
    for (const Word each : memory_of(v.get())) all.push_back(each);
    return all;
  }

  Array<Word*> u{"u", counting<Word>(n)};
  Array<Word*> v{"v", n};
  Array<Word*> sums{"sums", 3};
  Array<Word**> rows{"rows", n, 20};
  Array<Word**, Kokkos::LayoutLeft> columns{"columns", n, 20};
};

TEST_P(Graphs, ActAsIfEveryKindOfCallHadBeenMade) {
  wherry::set_default_space(space());
  for (const bool has_teams : {false, true}) {
    const EveryCall direct;
    const EveryCall recorded;
    const Graph step("step", [&] { recorded(has_teams); });
    EXPECT_EQ(recorded.values(), direct.values()) << "recording runs nothing";
    wherry::reset_transfers();
    for (const int steps : {0, 1, 1, 1, 70}) {
      for (int made = 0; made < steps; ++made) direct(has_teams);
      step.run(steps);
      ASSERT_EQ(recorded.values(), direct.values()) << steps;
    }
    if (space() == Space::cuda) {
      EXPECT_TRUE(holds(report_text(), {"73 steps, 71 replayed"}));
      EXPECT_EQ(has_teams, holds(report_text(), {"runs by itself"}));
    }
  }
}

TEST_P(Graphs, MoveDataOnceAndNameTheCallsInTheReport) {
  const Pair pair(100);
  pair.v.host_write()(0) = 1;  // which the step overwrites
  const Graph step(space(), "step", pair);
  for (int round = 0; round < 3; ++round) {
    pair.u.host_write()(0) = pair.v.host_write()(0) = 1;
    wherry::reset_transfers();
    step.run(5);
    EXPECT_EQ(wherry::transfers().to_device_bytes, 400 * copies_host());
  }
  static_cast<void>(pair.u.get());
  EXPECT_TRUE(holds(report_text(), {"graph \"step\"", "5 steps", "\"there\"", "\"back\""}));
  EXPECT_TRUE(holds(report_text(wherry::report_json), {"\"graphs\"", "\"steps\": 5"}));
  if (copies_host() == 1) {
    EXPECT_TRUE(holds(report_text(), {"for workunit \"there\"", "by workunit \"back\""}));
  }
}

TEST_P(Graphs, NoticeHostWritesResizesAndEvictions) {
  const auto history = [&](const auto& make_steps) {
    const Pair pair(100);
    const Array<Word*> copy("copy", 100);
    const auto steps = make_steps([=] {
      pair();
      wherry::deep_copy(space(), copy, pair.u);
    });
    steps(3);
    pair.u.host_write()(7) = 99;
    steps(3);
    for (const auto& each : {pair.u, pair.v, copy}) each.resize(300);
    pair.u.host_write()(250) = 8;
    steps(3);
    wherry::set_device_memory_limit(4000);
    const Array<int*> other("other", 900);
    twice(space(), other);
    steps(3);
    wherry::set_device_memory_limit(2600);  // for any two, but not for all
    twice(space(), Array<int*>("other", 600));
    steps(3);
    wherry::set_device_memory_limit(0);
    steps(3);
    return memory_of(copy.get());
  };
  wherry::set_default_space(space());
  const auto expected = history([](const auto& body) {
    return [body](int steps) {
      for (int made = 0; made < steps; ++made) body();
    };
  });
  EXPECT_EQ(expected.at(250), 8);
  EXPECT_EQ(expected, history([](const auto& body) {
              return [step = Graph("step", body)](int steps) { step.run(steps); };
            }));
}

TEST_P(Graphs, GiveWorkToAMapThatHadNoneWhenItWasRecorded) {
  const Pair pair(10);
  const Array<int*> grows("grows", 0);
  const Graph step(space(), "step", [&] {
    pair();
    wherry::deep_copy(grows, 6);
  });
  step.run(3);
  grows.resize(2);
  step.run();
  EXPECT_EQ(memory_of(grows.get()), (std::vector{6, 6}));
}

TEST_P(Graphs, KeepCopiesOfTheirFunctorsUntilTheyAreUpdated) {
  const Pair direct(50);
  const Pair recorded(50);
  Word salt = 1;
  const auto body = [&] { recorded(salt); };
  Graph step(space(), "step", body);
  for (const int steps : {4, 1, 70, 70}) {
    const Word as_recorded = salt++;
    step.run(steps);
    for (int made = 0; made < steps; ++made) direct(as_recorded);
    ASSERT_EQ(memory_of(recorded.u.get()), memory_of(direct.u.get()));
    step.update(body);
  }
  EXPECT_THROW(step.update([] { throw std::out_of_range("no"); }), std::out_of_range);
  const Graph moved_to = std::move(step);
  moved_to.run(3);
  for (int made = 0; made < 3; ++made) direct(salt);
  EXPECT_EQ(memory_of(recorded.u.get()), memory_of(direct.u.get()));
}

TEST_P(Graphs, TakeBorrowedDataResidentsAndCallsOnOtherSpaces) {
  std::vector<int> borrowed{1};
  std::vector<int> kept{1};
  const Array<int*> shared("shared", std::vector{1});
  std::optional<wherry::Resident> keep(std::in_place, kept);
  const Graph step(space(), "step", [&] {
    twice(space(), shared);
    twice(space(), kept);
    twice(space(), borrowed);
    twice(wherry::available_spaces().front(), shared);
    wherry::fence();
  });
  step.run(4);
  keep.reset();
  step.run(3);
  EXPECT_EQ(borrowed[0], 128);
  EXPECT_EQ(kept[0], 128);
  EXPECT_EQ(shared.get()(0), 128 * 128);
}

struct UsesOneOfTwo {
  InOut<int*> used;
  InOut<int*> spare;
  KOKKOS_FUNCTION void operator()(Index i) const { used(i) += 1; }
};

TEST_P(Graphs, KeepTheScopesOfTheirBodyAndIgnoreTheAccessScopeOfARun) {
  const Array<int*> used("used", 1);
  std::vector<int> spare(1);
  const Graph step(space(), "step", [&] {
    const wherry::AccessScope only(used);
    wherry::parallel_for("one", 1, UsesOneOfTwo{used, spare});
  });
  const Graph strict(space(), "strict", [&] {
    const wherry::MismatchScope scope(wherry::Mismatch::error);
    twice(space(), spare);
  });
  EXPECT_EQ(copies_host() == 1, throws<wherry::MismatchError>([&] { strict.run(); }, {"twice"}));
  const wherry::AccessScope other(spare);
  step.run(4);
  EXPECT_EQ(moved(), Moved(0, 0));
  EXPECT_EQ(used.get()(0), 4);
}

struct CountInto {
  Kokkos::View<int*> calls;
  KOKKOS_FUNCTION void operator()(int i) const { ++calls(i); }
};
struct CountAndSum {
  CountInto count;
  KOKKOS_FUNCTION void operator()(int i, int& /*sum*/) const { count(i); }
};

TEST_P(Graphs, RefuseWhatTheyCannotRecordAndNameTheCure) {
  const Array<int*> v("v", 1);
  const auto refuses = [&](const auto& body, std::initializer_list<std::string> parts) {
    return throws([&] { return Graph(space(), "step", body); }, parts);
  };
  Index sum = -1;
  EXPECT_TRUE(refuses([&] { wherry::parallel_reduce("sum", 1, Sum{v}, sum); },
                      {"\"sum\"", "result on the host", "wherry::Array"}));
  EXPECT_TRUE(refuses([&] { wherry::parallel_reduce("most", 1, Sum{v}, Kokkos::Max<Index>(sum)); },
                      {"\"most\"", "wherry::into"}));
  const kk::View<Index> scalar("scalar");
  EXPECT_TRUE(refuses([&] { kk::deep_copy(sum, scalar); }, {"deep_copy", "result on the host"}));
  EXPECT_TRUE(refuses([&] { return v.get(); }, {"get", "body of a Graph", "between its runs"}));
  EXPECT_TRUE(refuses([&] { v.resize(2); }, {"resize", "body of a Graph"}));
  EXPECT_TRUE(refuses([&] { return Graph("inner", [] {}); }, {"\"inner\"", "body of a Graph"}));

  const CountInto plain{Kokkos::View<int*>("calls", 1)};
  int unused = 0;
  EXPECT_TRUE(refuses([&] { Kokkos::parallel_for("plain", 1, plain); },
                      {"\"plain\" of plain Kokkos", "\"step\"", "wherry::kokkos::"}));
  EXPECT_TRUE(refuses([&] { Kokkos::parallel_reduce("plain", 1, CountAndSum{plain}, unused); },
                      {"\"plain\""}));
  EXPECT_TRUE(refuses([&] { Kokkos::deep_copy(plain.calls, 5); }, {"deep_copy to \"calls\""}));
  EXPECT_FALSE(Kokkos::Tools::profileLibraryLoaded());
  Kokkos::parallel_for("plain", 1, plain);
  EXPECT_EQ(memory_of(plain.calls)[0], 1);
  EXPECT_EQ(sum, -1);
  EXPECT_TRUE(throws<wherry::ShapeError>([] { Graph("step", [] {}).run(-1); }, {"-1 times"}));
}

TEST_P(Graphs, RefuseToRunUnderAGuardAndLoseNothing) {
  const Array<int*> v("v", std::vector{1});
  const Graph step(space(), "step", [&] { twice(space(), v); });
  step.run(3);
  {
    const auto guard = v.host_read();
    EXPECT_TRUE(throws<wherry::AccessError>([&] { step.run(); }, {"\"twice\"", "guard"}));
  }
  step.run();
  EXPECT_EQ(v.get()(0), 16);
}

TEST(EmulatedGraphs, AreCheckedLikeAnyOtherCalls) {
  const Array<int*> v("v", 3);
  const Graph step(Space::emulated, "step",
                   [&] { wherry::parallel_for("beyond", 3, Double<>{v}); });
  step.run(2);
  v.resize(2);
  EXPECT_TRUE(throws<wherry::AccessError>([&] { step.run(); }, {"\"beyond\"", "\"v\""}));
}

std::vector<std::string> heard;

TEST_P(Graphs, ShowAProfilerEachKernelThatRuns) {
  using namespace Kokkos::Tools::Experimental;
  const Pair pair(10);
  Graph step(space(), "step", pair);
  step.run(3);
  const EventSet before = get_callbacks();
  heard.clear();
  set_begin_parallel_for_callback(
      [](const char* label, std::uint32_t, std::uint64_t*) { heard.emplace_back(label); });
  set_push_region_callback([](const char* label) { heard.emplace_back(label); });
  step.run(2);
  step.update(pair);
  step.run();
  set_callbacks(before);
  EXPECT_EQ(heard, (std::vector<std::string>{"step", "there", "back", "there", "back", "step",
                                             "there", "back"}));
}

TEST_P(Graphs, AreRecordedAndRunByThreadsSideBySide) {
  const Pair direct(200);
  for (int made = 0; made < 20 * 4; ++made) direct();
  const std::vector<Word> expected = memory_of(direct.u.get());
  const std::vector<Pair> pairs{Pair(200), Pair(200), Pair(200)};
  on_threads(3, [&](int id) {
    for (int round = 0; round < 20; ++round) Graph(space(), "step", pairs[id]).run(4);
  });
  for (const Pair& pair : pairs) EXPECT_EQ(memory_of(pair.u.get()), expected);
}

}  // namespace graphs
