#include "support/threads.hpp"

#include "placement/machine.hpp"
#include "support/kernels.hpp"

using AutomaticThreads = Clean;

TEST_F(AutomaticThreads, MayStartAtOnce) {
  wherry::detail::pretend_machine(nullptr);
  std::vector<Index> sums(4);
  on_threads(4, [&](int id) {
    const wherry::Array<int*> v("v", std::vector(20'000, 1));
    for (int call = 0; call < 10; ++call) twice(Space::automatic, v);
    sums[id] = sum_of(Space::automatic, v);
    EXPECT_TRUE(holds(report_text(), {"Where:"}));
  });
  EXPECT_EQ(sums, std::vector<Index>(4, 20'480'000));
}
