// A loop's later launches take no claims. All that a claim would have done must still happen.

#include <future>

#include "launch/locks.hpp"
#include "support/grids.hpp"
#include "support/pretend.hpp"
#include "tracking/sources/array_source.hpp"
#include "tracking/storage.hpp"

TEST_ON_EACH_REAL_SPACE(InPlace);

namespace in_place_test {

using Ints = wherry::Array<int*>;

struct Increment {
  InOut<int*> v;
  KOKKOS_FUNCTION void operator()(Index i) const { v(i) += 1; }
};

inline void increment(Space space, const InOut<int*>& v, const char* label = "increment") {
  for (int round = 0; round < 3; ++round)
    wherry::parallel_for(space, label, v.size(), Increment{v});
}

/// A host kernel that stays at its first element until it is let go.
struct Gate {
  std::promise<void> has_entered;
  std::promise<void> may_leave;
};

template <class Accessor>
struct Waits {
  Accessor v;
  Gate* gate;
  void operator()(Index /*i*/) const {
    if (gate != nullptr) {
      gate->has_entered.set_value();
      gate->may_leave.get_future().wait();
    }
    if constexpr (!std::is_const_v<typename Accessor::value_type>) v(0) += 1;
  }
};

/// Calls `meanwhile` while another thread is inside the third of three launches on `v`.
template <class Accessor, class Meanwhile>
void during_a_launch(const Accessor& v, const Meanwhile& meanwhile) {
  Gate gate;
  std::thread launcher([&] {
    for (Gate* each : {static_cast<Gate*>(nullptr), static_cast<Gate*>(nullptr), &gate})
      wherry::parallel_for(wherry::detail::PlainHostExec{}, "waits", 1, Waits<Accessor>{v, each});
  });
  gate.has_entered.get_future().wait();
  meanwhile(gate);
  launcher.join();
}

inline bool is_claimed(const Ints& array) {
  using namespace wherry::detail;
  const std::lock_guard lock(claims_mutex);
  return !as_array(*TraitsOf<Ints>::open(array)).storage()->claims.empty();
}

TEST_P(InPlace, IsWhereALoopEndsUp) {
  using namespace wherry::detail;
  const Queue queue = on_space(space(), [](const auto& exec) { return queue_of(space(), exec); });
  const Side side = side_of(space());
  if (queues_work(side) && !defers_events(backend(side), queue))
    GTEST_SKIP() << "other streams are in use";
  const Ints a("a", 4);
  Storage& storage = *as_array(*TraitsOf<Ints>::open(a)).storage();
  const auto is_open = [&](bool to_write) {
    return storage.in_place(lock_instance(queue).mutex(), side, to_write) != nullptr;
  };
  increment(space(), a);
  EXPECT_TRUE(is_open(true));
  a.prefetch(Space::emulated);
  EXPECT_FALSE(is_open(false));
  EXPECT_EQ(sum_of(space(), a), 12);
  EXPECT_TRUE(is_open(false));
  EXPECT_FALSE(is_open(true));
}

TEST_P(InPlace, IsForOneSideOnly) {
  using namespace wherry::detail;
  const Queue queue = on_space(space(), [](const auto& exec) { return queue_of(space(), exec); });
  const Ints a("a", 4);
  increment(space(), a);
  Storage& storage = *as_array(*TraitsOf<Ints>::open(a)).storage();
  for (const Side side : all_sides) {
    if (side == side_of(space())) continue;
    EXPECT_EQ(storage.in_place(lock_instance(queue).mutex(), side, false), nullptr);
  }
}

TEST_P(InPlace, OtherSidesSeeEachWrite) {
  const Ints a("a", counting(4));
  for (const Space other : wherry::available_spaces()) {
    const std::vector<int> before = memory_of(a.get());
    increment(space(), a);
    EXPECT_EQ(sum_of(other, a), 4 * (before[0] + 3) + 6);
    EXPECT_EQ(sum_of(space(), a), sum_of(space(), a));  // which opens it to readers alone
    increment(space(), wherry::subview(a, Span{0, 4}));
    EXPECT_EQ(sum_of(other, a), 4 * (before[0] + 6) + 6);
  }
}

TEST_P(InPlace, TheReportNamesTheLastWriterOfEachPart) {
  const Ints a("a", 8);
  increment(space(), a, "first");
  increment(space(), a, "second");
  increment(space(), wherry::subview(a, Span{4, 8}), "third");
  wherry::subview(a, Span{0, 4}).prefetch(Space::emulated);
  wherry::subview(a, Span{4, 8}).prefetch(Space::emulated);
  EXPECT_TRUE(holds(report_text(), {"by workunit \"second\"", "by workunit \"third\""}));
  EXPECT_EQ(report_text().find("by workunit \"first\""), std::string::npos);
  EXPECT_EQ(memory_of(a.get()), (std::vector{6, 6, 6, 6, 9, 9, 9, 9}));
}

TEST_P(InPlace, TheReportNamesAWriterThatCameBackToItsPart) {
  const Ints a("a", 8);
  const InOut<int*> inner = wherry::subview(a, Span{2, 6});
  increment(space(), a, "first");
  increment(space(), inner, "inner");
  increment(space(), wherry::subview(a, Span{1, 7}), "between");
  increment(space(), inner, "inner");
  wherry::subview(a, Span{2, 6}).prefetch(Space::emulated);
  EXPECT_TRUE(holds(report_text(), {"by workunit \"inner\""}));
  EXPECT_EQ(report_text().find("by workunit \"between\""), std::string::npos);
}

TEST_P(InPlace, AGuardIsStillInTheWay) {
  const Ints a("a", 4);
  increment(space(), a);
  const auto guard = a.host_read();
  EXPECT_TRUE(throws<wherry::AccessError>([&] { increment(space(), a); }, {"host_read"}));
  EXPECT_EQ(guard(0), 3);
}

TEST_P(InPlace, AccessorsAndSubviewsFollowAResize) {
  const wherry::Array<int**> a("a", 2, 2);
  const InOut<int*> column = wherry::subview(a, Kokkos::ALL, 1);
  increment(space(), column);
  a.resize(2, 3);
  add(space(), a, 0);
  increment(space(), column);
  EXPECT_EQ(memory_of(a.get()), (std::vector{0, 6, 0, 0, 6, 0}));
}

TEST_P(InPlace, APartOfAnOldSubviewCannotReachBeyondAResize) {
  const Ints a("a", 2000);
  const auto old = wherry::subview(a, Span{5, 2000});
  a.resize(10);
  const auto on_instance = [&](const InOut<int*>& v) {
    wherry::detail::on_space(space(), [&](const auto& exec) {
      wherry::parallel_for(exec, "increment", v.size(), Increment{v});
    });
  };
  on_instance(a);
  on_instance(wherry::subview(old, Span{0, 2}));
  EXPECT_TRUE(throws<wherry::ShapeError>(
      [&] {
        on_instance(wherry::subview(old, Span{4, 6}));
      },
      {"reaches index 10", "resized"}));
  EXPECT_EQ(memory_of(a.get()), (std::vector{1, 1, 1, 1, 1, 2, 2, 1, 1, 1}));
}

TEST_P(InPlace, AMapStillReadsItsInputsFirst) {
  const Ints a("a", counting(100'000));
  twice(space(), a);
  for (int round = 0; round < 3; ++round)
    wherry::deep_copy(space(), wherry::subview(a, Span{1, 100'000}),
                      wherry::subview(a, Span{0, 99'999}));
  const auto values = a.get();
  for (int i = 3; i < 100'000; ++i) ASSERT_EQ(values(i), 2 * (i - 3));
}

TEST_F(Clean, ALaunchInPlaceLetsOthersAtWhatItDoesNotWrite) {
  const Ints a("a", counting(8));
  during_a_launch(In<int*>(a), [&](Gate& gate) {
    EXPECT_EQ(is_claimed(a), wherry::detail::checks_bounds);
    EXPECT_EQ(a.host_read()(7), 7);
    gate.may_leave.set_value();
  });
  during_a_launch(InOut<int*>(wherry::subview(a, Span{0, 4})), [&](Gate& gate) {
    wherry::subview(a, Span{4, 8}).host_write()(0) = -1;
    gate.may_leave.set_value();
  });
  EXPECT_EQ(memory_of(a.get()), (std::vector{3, 1, 2, 3, -1, 5, 6, 7}));
}

TEST_F(Clean, ALaunchInPlaceIsWaitedFor) {
  const Ints a("a", 4);
  int rounds = 0;
  const auto expect_a_wait = [&](const auto& first_element) {
    during_a_launch(InOut<int*>(a), [&](Gate& gate) {
      auto seen = std::async(std::launch::async, first_element);
      EXPECT_EQ(seen.wait_for(std::chrono::milliseconds(20)), std::future_status::timeout);
      gate.may_leave.set_value();
      EXPECT_EQ(seen.get(), 3 * ++rounds);
    });
  };
  expect_a_wait([&] { return a.host_read()(0); });
  expect_a_wait([&] {
    a.resize(5);
    return a.host_read()(0);
  });
  expect_a_wait([&] {
    a.prefetch(Space::emulated);
    return static_cast<int>(sum_of(Space::emulated, a));
  });
}

}  // namespace in_place_test
