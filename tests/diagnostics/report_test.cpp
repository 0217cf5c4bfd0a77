#include <cstring>

#include "support/kernels.hpp"
#include "support/pretend.hpp"

TEST_ON_EACH_DEVICE(Report);

using wherry::Array;

namespace {
bool advises(const char* kind) { return report_text().find(kind) != std::string::npos; }
}  // namespace

TEST_P(Report, GivesTheDataTheWorkunitAndTheReasonOfEachCopy) {
  const Favouring no_poor_fit(space());
  EXPECT_EQ(report_text(), "wherry: no data has moved\n");
  const Array<int*> u("u", 250);
  const int line = __LINE__ + 1;
  u.host_write()(0) = 1;
  wherry::parallel_for(space(), "step", 250, Double<>{u});
  EXPECT_EQ(u.get()(0), 2);
  const std::string step = "workunit \"step\" (" + site(line + 1) + ")";
  EXPECT_TRUE(holds(report_text(),
                    {"1 upload (1 kB) and 1 download (1 kB) in ",
                     "1 upload (1 kB) for " + step + ": written on the host at " + site(line),
                     "1 download (1 kB) for get (" + site(line + 2) + "): written on " +
                         wherry::space_name(space()) + " by " + step}));
  EXPECT_TRUE(holds(report_text(wherry::report_json),
                    {R"("data": "u", "workunit": "step", "site": ")" + site(line + 1) +
                     R"(", "direction": "upload", "copies": 1, "bytes": 1000, "seconds": 0.)"}));
  EXPECT_EQ(report_text(wherry::report_json).find("\"bytes\": 1000, \"seconds\": 0.000000000"),
            std::string::npos);
  EXPECT_FALSE(advises("helps"));
}

TEST_P(Report, NamesPingPongButNotAHaloExchange) {
  const Array<int*> u("u", 1000);
  for (int step = 0; step < 5; ++step) {
    twice(space(), u);
    wherry::subview(u, std::pair{0, 10}).host_write()(0) = step;
  }
  EXPECT_FALSE(advises("ping-pong"));
  for (int step = 0; step < 5; ++step) {
    twice(space(), u);
    u.host_write()(0) = step;
  }
  EXPECT_TRUE(holds(report_text(), {"ping-pong: \"u\" changed sides 9 times", "\"twice\"",
                                    "host_write", "run both on one space"}));
}

TEST_P(Report, NamesPingPongThatGoesPieceByPiece) {
  const Array<int*> u("u", 1000);
  for (int step = 0; step < 5; ++step) {
    twice(space(), u);
    for (int i = 0; i < 1000; i += 20)
      wherry::subview(u, std::pair{i, i + 20}).host_write()(0) = step;
  }
  EXPECT_TRUE(advises("ping-pong"));
}

TEST_P(Report, NamesRepeatedUploadsOfBorrowedData) {
  const HostView<int*> table("table", 100);
  for (int step = 0; step < 2; ++step) sum_of(space(), table);
  EXPECT_FALSE(advises("repeated uploads"));
  for (int step = 0; step < 5; ++step) sum_of(space(), table);
  EXPECT_TRUE(holds(
      report_text(),
      {"repeated uploads: \"table\" is borrowed, so it was uploaded 7 times", "wherry::Resident"}));
  EXPECT_TRUE(
      holds(report_text(wherry::report_json), {R"({"kind": "repeated uploads", "data": "table")"}));
}

TEST_P(Report, KeepsLabelsAsPlainText) {
  const Array<int*> odd("a\"\\\n\x1b[31m%s\xff é", counting(1));
  wherry::parallel_for(space(), "%n\t</b>", 1, Double<>{odd});
  EXPECT_TRUE(holds(report_text(wherry::report_json),
                    {R"("a\"\\\u000a\u001b[31m%s)", "\\ufffd é\"", R"("%n\u0009</b>")"}));
  for (const std::string& text : {report_text(), report_text(wherry::report_json)}) {
    EXPECT_EQ(text.find_first_of("\x1b\t\xff"), std::string::npos) << text;
  }
}

TEST_P(Report, StaysBoundedWhenEveryLaunchHasANewLabel) {
  const std::vector<int> v{1};
  Index sum = 0;
  for (int step = 0; step < 6000; ++step)
    wherry::parallel_reduce(space(), std::to_string(step), 1, Sum{v}, sum);
  const std::string text = report_text();
  EXPECT_TRUE(holds(text.substr(0, 100), {"6000 uploads (24 kB)"}));
  EXPECT_NE(text.find("other workunits"), std::string::npos);
  EXPECT_EQ(text.find("\"5999\""), std::string::npos);
}

namespace {
std::vector<std::string> events;

/// Stands in for a profiler while it lives.
struct Listener {
  Listener() {
    events.clear();
    using namespace Kokkos::Tools::Experimental;
    set_begin_parallel_for_callback([](const char* label, std::uint32_t, std::uint64_t*) {
      events.push_back(std::string("for ") + label);
    });
    set_begin_deep_copy_callback([](Kokkos::Tools::SpaceHandle to, const char* label, const void*,
                                    Kokkos::Tools::SpaceHandle, const char*, const void*,
                                    std::uint64_t bytes) {
      events.push_back("copy " + std::to_string(bytes) + " of " + label +
                       (std::strcmp(to.name, "Host") == 0 ? " down" : " up"));
    });
    set_end_deep_copy_callback([] { events.emplace_back("copied"); });
    set_push_region_callback(
        [](const char* label) { events.push_back(std::string("push ") + label); });
    set_pop_region_callback([] { events.emplace_back("pop"); });
  }
  ~Listener() { Kokkos::Tools::Experimental::set_callbacks(before); }

  Kokkos::Tools::Experimental::EventSet before = Kokkos::Tools::Experimental::get_callbacks();
};
}  // namespace

TEST_P(Report, AProfilerSeesCopiesAndLaunchesUnderTheirLabels) {
  const Array<int*> u("u", counting(3));
  const Listener listener;
  twice(space(), u);
  wherry::with_views(
      space(), "lend", [](const auto&, const auto&) {}, wherry::in(u));
  EXPECT_EQ(u.host_read()(2), 4);
  EXPECT_EQ(events, (std::vector<std::string>{"copy 12 of u up", "copied", "for twice", "push lend",
                                              "pop", "copy 12 of u down", "copied"}));
}
