#include <thread>

#include "placement/machine.hpp"
#include "support/kernels.hpp"

using AutomaticThreads = Clean;

TEST_F(AutomaticThreads, MayStartAtOnce) {
  wherry::detail::pretend_machine(nullptr);
  std::vector<Index> sums(4);
  std::vector<std::thread> threads;
  threads.reserve(sums.size());
  for (Index& sum : sums) {
    threads.emplace_back([&sum] {
      const wherry::Array<int*> v("v", std::vector(20'000, 1));
      for (int call = 0; call < 10; ++call) twice(Space::automatic, v);
      sum = sum_of(Space::automatic, v);
      EXPECT_TRUE(holds(report_text(), {"Where:"}));
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(sums, std::vector<Index>(4, 20'480'000));
}
