#include "support/threads.hpp"

#include <atomic>
#include <thread>

#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(Threads);

namespace {
template <class Work>
void on_four_threads(const Work& work) {
  on_threads(4, work, 1);
}
}  // namespace

TEST_P(Threads, MayLaunchAtOnce) {
  const wherry::Array<int*> shared("shared", counting(1000));
  std::atomic<int> wrong{0};
  on_four_threads([&](int id) {
    for (int round = 0; round < 50; ++round) {
      std::vector<int> own(1000, id);
      Index own_sum = 0;
      Index shared_sum = 0;
      wherry::parallel_for(space(), "twice", 1000, Double<>{own});
      wherry::parallel_reduce(space(), "sum", 1000, Sum{own}, own_sum);
      wherry::parallel_reduce(space(), "sum", 1000, Sum{shared}, shared_sum);
      if (own_sum != Index{2000} * id || shared_sum != 499'500) ++wrong;
    }
  });
  EXPECT_EQ(wrong, 0);
}

TEST_P(Threads, MayUseAHostInstanceFromAnyThread) {
  const std::vector<int> v = counting(1000);
  std::vector<Index> sums(4);
  on_four_threads(
      [&](int id) { wherry::parallel_reduce(HostExec{}, "sum", 1000, Sum{v}, sums[id]); });
  EXPECT_EQ(sums, std::vector<Index>(4, 499'500));
}

TEST_P(Threads, NestLaunchesInWithViewsInOppositeOrdersWithoutDeadlock) {
  const Space pair[] = {space(), wherry::default_space()};
  std::vector<std::vector<int>> values(4, {1});
  on_four_threads([&](int id) {
    for (int round = 0; round < 20; ++round) {
      wherry::with_views(pair[id % 2], "outer", [&](auto) {
        wherry::parallel_for(pair[1 - id % 2], "inner", 1, Double<>{values[id]});
      });
    }
  });
  EXPECT_EQ(values, std::vector<std::vector<int>>(4, {1 << 20}));
}

#ifdef _OPENMP
TEST_P(Threads, OfTheApplicationsOwnOpenMPTeamMayLaunch) {
  const std::vector<int> v = counting(1000);
  std::vector<Index> sums(8);
  const Space where = space();
  std::atomic<int> refused{0};
#pragma omp parallel for default(none) shared(v, sums, where, refused)
  for (int id = 0; id < 8; ++id) {
    const auto sum = [&] { wherry::parallel_reduce(where, "sum", 1000, Sum{v}, sums[id]); };
    if (throws<wherry::SpaceError>(sum, {"inside an OpenMP region"})) ++refused;
  }
  // Without Serial there is nothing to run on where Kokkos refuses OpenMP.
  if (refused == 8 && wherry::available_spaces().front() != Space::serial) return;
  EXPECT_EQ(sums, std::vector<Index>(8, 499'500));
}

TEST_P(Threads, OfAnotherOpenMPTeamAreNotTakenForARunningKernels) {
  if (wherry::available_spaces().front() != Space::serial) GTEST_SKIP() << "needs Serial";
  std::atomic<int> sums{0};
  const auto launch_from_a_team = [&] {
    const std::vector<int> v{1};
#pragma omp parallel num_threads(2) default(none) shared(v, sums)
    {
      Index sum = 0;
      if (!throws([&] { wherry::parallel_reduce(Space::serial, "sum", 1, Sum{v}, sum); }, {}))
        sums += static_cast<int>(sum);
    }
  };
  wherry::parallel_for(HostExec{}, "running", 1,
                       [&](Index) { std::thread(launch_from_a_team).join(); });
  EXPECT_EQ(sums, 2);
}
#endif

TEST_P(Threads, ALaunchInsideAKernelIsAnErrorOnEveryThread) {
  std::vector<int> v{1};
  std::atomic<int> refused{0};
  const auto kernel = [&](Index /*i*/) {
    if (throws([&] { wherry::parallel_for(space(), "inner", 1, Double<>{v}); },
               {"\"inner\"", "launched inside"}))
      ++refused;
  };
  wherry::parallel_for(HostExec{}, "outer", 64, kernel);
  EXPECT_EQ(refused, 64);
  wherry::parallel_for(space(), "afterwards", 1, Double<>{v});
  EXPECT_EQ(v[0], 2);
}
