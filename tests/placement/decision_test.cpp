#include <gtest/gtest.h>

#include <cmath>

#include "placement/simulator.hpp"

namespace simulated {
namespace {

constexpr double light = 0;
constexpr double heavy = 60;

TEST(Decisions, SettleWithinFiveCallsAtEverySize) {
  for (const double steps : {light, 3.0, heavy, 5000.0}) {
    for (int power = 0; power <= 28; ++power) {
      for (const auto copier : {std::optional<Side>{}, {Side::host}, {Side::device}}) {
        Kernel kernel{std::ldexp(1, power), steps, copier};
        Data data(kernel.points);
        for (int call = 1; call <= 14; ++call) {
          kernel.call(copier ? nullptr : &data);
          if (call <= 5) continue;
          const double best = kernel.best_seconds();
          // Where all three spaces are close, timing each of them twice takes a sixth call.
          const double factor = call == 6 && kernel.tried.size() == 3 ? 1.4 : 1.15;
          ASSERT_LE(kernel.seconds_on(kernel.last.space), std::max(factor * best, best + 1e-6))
              << steps << " steps, 2^" << power << " points, call " << call << ", copier "
              << (copier ? static_cast<int>(*copier) : -1);
        }
        EXPECT_LE(data.moves, 2);
      }
    }
  }
}

TEST(Decisions, ALongKernelLeavesSerialAfterOneCall) {
  Kernel kernel{100, 1e6, Side::device};
  kernel.call();
  EXPECT_EQ(kernel.last.space, Space::serial);
  kernel.call();
  EXPECT_NE(kernel.last.space, Space::serial);
}

TEST(Decisions, AFewLightCallsLeaveTrackedDataWhereItIs) {
  Kernel kernel{1 << 20, light};
  Data data(kernel.points);
  for (int call = 0; call < 3; ++call) kernel.call(&data);
  EXPECT_EQ(data.moves, 0);
  EXPECT_EQ(kernel.last.reason, Reason::move_not_paid);
}

TEST(Decisions, DataMovesOnceTheLostTimeHasPaidForIt) {
  Kernel kernel{1 << 20, light};
  kernel.history.unrepaid = 1;  // so it makes no bet
  Data data(kernel.points);
  const double move_cost = kernel.machine.upload.seconds_for(data.bytes);
  const double loss = kernel.seconds_on(Space::openmp) - kernel.seconds_on(Space::cuda);
  ASSERT_GT(move_cost / loss, 5);
  int calls = 0;
  for (; data.moves == 0 && calls < 100; ++calls) kernel.call(&data);
  EXPECT_EQ(kernel.last.reason, Reason::move_paid);
  EXPECT_NEAR(calls, move_cost / loss, 0.5 * move_cost / loss);
  for (int call = 0; call < 1000; ++call) kernel.call(&data);
  EXPECT_EQ(data.moves, 1);
}

TEST(Decisions, ABetThatWasNotRepaidIsNotMadeAgain) {
  Kernel kernel{1 << 20, light};
  int moves = 0;
  for (int round = 0; round < 50; ++round) {
    Data temporary(kernel.points);
    for (int call = 0; call < 5; ++call) kernel.call(&temporary);
    moves += temporary.moves;
  }
  EXPECT_EQ(moves, 1);
}

TEST(Decisions, AKernelThatIsSlowOnTheGpuComesBackForGood) {
  Kernel kernel{1 << 16, heavy};
  kernel.slowness[Space::cuda] = 2000;
  Data data(kernel.points);
  for (int call = 0; call < 10'000; ++call) kernel.call(&data);
  EXPECT_EQ(kernel.last.space, Space::openmp);
  EXPECT_EQ(data.moves, 2);
}

TEST(Decisions, ACloseTrialOfTheGpuIsNotJudgedByTheCallAfterTheMove) {
  for (const double gain : {1e-6, -1e-6}) {
    Kernel kernel{1 << 18, light};
    kernel.after_move = gain > 0 ? 2.5e-6 : 0;
    const double latency = kernel.machine.speeds[Space::cuda].value().latency;
    kernel.slowness[Space::cuda] *= (kernel.seconds_on(Space::openmp) - gain - latency) /
                                    (kernel.seconds_on(Space::cuda) - latency);
    Data data(kernel.points);
    for (int call = 0; call < 12; ++call) kernel.call(&data);
    EXPECT_EQ(kernel.last.space, gain > 0 ? Space::cuda : Space::openmp);
    EXPECT_EQ(data.moves, gain > 0 ? 1 : 2);
  }
}

TEST(Decisions, KernelsThatWantOppositeSidesDoNotPlayPingPong) {
  for (const int small_calls : {1, 5, 20}) {
    Kernel large{1 << 18, heavy};
    Kernel small{16, light};
    Data data(large.points);
    int early_moves = 0;
    for (int step = 0; step < 1000; ++step) {
      if (step == 10) early_moves = data.moves;
      large.call(&data);
      for (int call = 0; call < small_calls; ++call) small.call(&data);
    }
    EXPECT_EQ(data.moves, small_calls == 1 ? 1 : early_moves) << small_calls;
    EXPECT_EQ(small.last.space, Space::cuda);
  }
}

TEST(Decisions, WhatTheHostDoesBetweenCallsCounts) {
  const auto seconds_of_loop = [](Kernel& kernel, int period, bool host_writes) {
    Data data(kernel.points);
    double seconds = 0;
    for (int step = 1; step <= 1000; ++step) {
      seconds += kernel.call(&data);
      if (step % period == 0) seconds += data.use_on(Side::host, host_writes);
    }
    return seconds;
  };
  for (const double steps : {light, heavy}) {
    for (const int period : {1, 2, 10, 100}) {
      for (const bool host_writes : {false, true}) {
        Kernel kernel{1 << 22, steps};
        const double visit = kernel.machine.download.seconds_for(8 * kernel.points);
        const double best = 1000 * std::min(kernel.seconds_on(Space::openmp),
                                            kernel.seconds_on(Space::cuda) +
                                                visit * (host_writes ? 2 : 1) / period);
        EXPECT_LT(seconds_of_loop(kernel, period, host_writes),
                  1.05 * best + 0.1 * (steps > 0 ? 1 : 0.1))
            << steps << " steps, every " << period << (host_writes ? ", written" : ", read");
      }
    }
  }
}

TEST(Decisions, ASpaceThatWasDisturbedGetsASecondLook) {
  Kernel kernel{1 << 15, light, Side::device};
  for (int call = 0; call < 2; ++call) kernel.call(nullptr, 2e-5);
  for (int call = 0; call < 20'000; ++call) kernel.call();
  EXPECT_EQ(kernel.seconds_on(kernel.last.space), kernel.best_seconds());
}

TEST(Decisions, SecondLooksFindWhatTheModelMissesAndCostLittle) {
  Kernel contended{1 << 16, 3, Side::device};  // as with atomics
  contended.slowness = {{1, 60, 3000}};
  Kernel plain{1 << 14, heavy, Side::device};
  double seconds = 0;
  for (int call = 0; call < 100'000; ++call) {
    contended.call();
    seconds += plain.call();
  }
  EXPECT_EQ(contended.last.space, Space::serial);
  EXPECT_LT(seconds, 1.01 * 100'000 * plain.best_seconds());
}

TEST(Decisions, FollowAKernelThatGrowsHeavier) {
  Kernel kernel{512, light, Side::device};
  for (int call = 0; call < 100; ++call) kernel.call();
  EXPECT_EQ(kernel.last.space, Space::serial);
  kernel.steps = 1000;
  for (int call = 0; call < 12; ++call) kernel.call();
  EXPECT_EQ(kernel.seconds_on(kernel.last.space), kernel.best_seconds());
}

}  // namespace
}  // namespace simulated
