#include "cuda/slow.hpp"
#include "device/backend.hpp"
#include "support/pretend.hpp"

using AutomaticOnCuda = Clean;

TEST_F(AutomaticOnCuda, TimingWaitsForNothing) {
  const Favouring machine(Space::cuda);
  const wherry::Array<int*> from("from", 1);
  const wherry::Array<int*> to("to", 1);
  from.prefetch(Space::cuda);
  to.prefetch(Space::cuda);
  for (const Space space : {Space::automatic, Space::cuda}) {
    for (int call = 0; call < 4; ++call) {
      wherry::parallel_for(space, "slow", 1, SlowKernel{from, to});
      EXPECT_EQ(wherry::explain("slow").space, Space::cuda);
      EXPECT_TRUE(is_busy(Kokkos::Cuda{})) << call;
    }
    wherry::fence();
  }
  const wherry::Prediction on_cuda =
      wherry::explain("slow", 1, SlowKernel{from, to}).predictions.back();
  EXPECT_TRUE(on_cuda.is_measured);
  EXPECT_GT(on_cuda.seconds, 0.01);  // the kernel's time, and not that of queueing it
}

TEST_F(AutomaticOnCuda, ALoopMovesItsArrayOnce) {
  const Favouring machine(Space::cuda);
  const wherry::Array<int*> v("v", counting(1000));
  for (int call = 0; call < 10; ++call) twice(Space::automatic, v);
  EXPECT_EQ(v.get()(999), 999 * 1024);
  EXPECT_EQ(moved(), Moved(4000, 4000));
}

TEST_F(AutomaticOnCuda, FallsBackWhenTheDeviceIsFull) {
  const Favouring machine(Space::cuda);
  std::vector<int> v(1000, 1);
  wherry::release_cached_memory();
  wherry::detail::fail_allocations_when([] { return true; });
  EXPECT_NO_THROW(twice(Space::automatic, v));
  const auto size_of = [](const auto& /*exec*/, const auto& view) { return view.size(); };
  EXPECT_EQ(wherry::with_views(Space::automatic, "size", size_of, wherry::in(v)), 1000U);
  wherry::detail::Machine without_device = wherry::detail::known_machine();
  without_device.speeds[Space::cuda].reset();  // and there is no room to measure it
  wherry::detail::pretend_machine(&without_device);
  EXPECT_EQ(sum_of(Space::automatic, v), 2000);
  wherry::detail::fail_allocations_when(nullptr);
  EXPECT_EQ(v, std::vector(1000, 2));
  EXPECT_NE(wherry::explain("twice").space, Space::cuda);
}

TEST_F(AutomaticOnCuda, TheReportSaysThatOneElementIsTooFew) {
  const Favouring machine(Space::serial);
  std::vector<int> v{0};
  for (int call = 0; call < 1000; ++call) twice(Space::cuda, v);
  EXPECT_TRUE(holds(report_text(), {"poor fit: workunit \"twice\"", "ran 1000 times on cuda"}));
}
