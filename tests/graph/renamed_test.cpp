// Graphs whose bodies are written in wherry::kokkos.

#include <wherry/kokkos.hpp>

#include "graph/steps.hpp"

namespace graphs {

namespace kk = wherry::kokkos;

TEST_ON_EACH_SPACE(RenamedGraphs);

void renamed_step(const kk::View<double*>& x, const kk::View<double*>& y,
                  const kk::View<double>& sum, const kk::View<double*>& spare) {
  kk::deep_copy(spare, 2.0);
  kk::deep_copy(y, x);
  kk::parallel_reduce(
      "sum", 10, KOKKOS_LAMBDA(int i, double& part) { part += y(i) / 16; }, sum);
  kk::fence();
  kk::parallel_for(
      "add", kk::MDRangePolicy<kk::Rank<2>>({0, 0}, {2, 5}),
      KOKKOS_LAMBDA(int i, int j) { x(5 * i + j) = sum() + spare(i); });
  kk::deep_copy(spare, 0.0);
}

TEST_P(RenamedGraphs, RecordRenamedKokkos) {
  wherry::set_default_space(space());
  const kk::View<double*> x("x", 10);
  const kk::View<double*> y("y", 10);
  const kk::View<double*> spare("spare", 2);
  const kk::View<double> sum("sum");
  const Graph step("step", [&] { renamed_step(x, y, sum, spare); });
  double expected = 0;
  for (int round = 0; round < 3; ++round) {
    step.run(3);
    for (int made = 0; made < 3; ++made) expected = 10 * expected / 16 + 2;
    EXPECT_EQ(x(9), expected);
    if (round == 1) static_cast<void>(y.data());  // which moves it
  }
  EXPECT_TRUE(holds(report_text(), {space() == Space::cuda ? "9 steps, 7 replayed" : "9 steps"}));
}

void add_one(const kk::View<int*>& v) {
  kk::parallel_for(
      "add", v.size(), KOKKOS_LAMBDA(int i) { v(i) += 1; });
}

TEST_P(RenamedGraphs, GoByTheFlagsThatADualViewHasInEachRun) {
  wherry::set_default_space(space());
  kk::DualView<int*> dual("dual", 1);
  const Graph step("step", [&] {
    dual.sync_device();
    add_one(dual.d_view);
    dual.modify_device();
  });
  for (const int start : {10, 20, 30}) {
    dual.h_view(0) = start;
    dual.modify_host();
    for (const int steps : {2, 4}) {
      step.run(2);
      dual.sync_host();
      EXPECT_EQ(dual.h_view(0), start + steps);
    }
  }
  EXPECT_TRUE(throws([&] { return Graph("ask", [&] { return dual.need_sync_host(); }); },
                     {"need_sync", "body of a Graph"}));
}

TEST_P(RenamedGraphs, RefuseToMissTheResizeOfAView) {
  wherry::set_default_space(space());
  kk::View<int*> v("v", 2);
  const auto body = [&] { add_one(v); };
  Graph step("step", body);
  step.run(3);
  kk::resize(v, 4);
  EXPECT_TRUE(throws([&] { step.run(); }, {"\"step\"", "\"v\"", "resize", "update()"}));
  step.update(body);
  step.run(3);
  EXPECT_EQ(std::pair(v(0), v(3)), std::pair(6, 3));
  EXPECT_TRUE(throws([&] { step.update([&] { kk::realloc(v, 8); }); }, {"realloc", "Graph"}));
  EXPECT_EQ(v.size(), 4);
}

TEST_P(RenamedGraphs, RefuseABodyThatIndexesWhatItsCallsHaveYetToWrite) {
  wherry::set_default_space(space());
  const kk::View<int*> v("v", 1);
  const auto mirror = kk::create_mirror_view(v);
  const kk::View<int*, kk::HostSpace> setting("setting", 1);
  mirror(0) = setting(0) = 1;
  int seen = 0;
  const auto reading = [&](const auto& view) {
    return Graph("step", [&] {
      add_one(v);
      kk::deep_copy(mirror, v);
      seen = view(0);
    });
  };
  EXPECT_TRUE(throws([&] { return reading(mirror); }, {"\"step\"", "on the host", "not run yet"}));
  kk::deep_copy(v, 5);
  reading(setting).run(2);
  EXPECT_EQ(std::pair(seen, mirror(0)), std::pair(1, 7));
}

}  // namespace graphs
