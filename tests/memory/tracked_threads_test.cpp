#include <thread>

#include "support/kernels.hpp"

TEST_ON_EACH_SPACE(TrackedThreads);

using wherry::Array;

struct AddOne {
  InOut<int*> v;
  KOKKOS_FUNCTION void operator()(Index i) const { v(i) += 1; }
};

namespace {
constexpr int threads = 4;
constexpr int rounds = 100;
constexpr int n = 64;

void add_one(Space space, const InOut<int*>& v) {
  wherry::parallel_for(space, "add one", v.size(), AddOne{v});
}

template <class Work>
void on_threads(const Work& work) {
  std::vector<std::thread> all;
  all.reserve(threads);
  for (int thread = 0; thread < threads; ++thread) {
    all.emplace_back([&, thread] {
      for (int round = 0; round < rounds; ++round) EXPECT_NO_THROW(work(thread, round));
    });
  }
  for (std::thread& thread : all) thread.join();
}

/// Half of the launches run on the other side, so the data keeps moving.
Space either(Space space, int turn) {
  const Space other =
      space == Space::emulated ? wherry::available_spaces().front() : Space::emulated;
  return turn % 2 == 0 ? space : other;
}
}  // namespace

TEST_P(TrackedThreads, TakeTurnsAtOneArray) {
  const Array<int*> a("a", n);
  on_threads([&](int thread, int round) {
    add_one(either(space(), thread + round), a);
    const auto seen = a.get();
    EXPECT_EQ(seen(0), seen(n - 1));
  });
  EXPECT_EQ(memory_of(a.get()), std::vector<int>(n, threads * rounds));
}

TEST_P(TrackedThreads, WorkOnTheirOwnPartsWithGuardsToo) {
  const Array<int**> a("a", n, threads);
  std::vector<int> kept(std::size_t{n} * threads);
  wherry::Resident keep(kept);
  on_threads([&](int thread, int round) {
    for (const InOut<int*>& own : {InOut<int*>(wherry::subview(a, Kokkos::ALL, thread)),
                                   wherry::inout(&kept[Index{n} * thread], n)}) {
      add_one(either(space(), round), own);
      const auto host = wherry::host_write(own);
      for (int i = 0; i < n; ++i) host(i) += 1;
    }
  });
  keep.release();
  EXPECT_EQ(kept, std::vector<int>(kept.size(), 2 * rounds));
  EXPECT_EQ(memory_of(a.get()), kept);
}

TEST_P(TrackedThreads, ShareMemoryThatHoldsOneArrayAtATime) {
  wherry::set_device_memory_limit(Index{4} * n);
  std::vector<Array<int*>> arrays(threads);
  for (Array<int*>& a : arrays) a.resize(n);
  on_threads([&](int thread, int round) {
    std::vector<int> borrowed(n);
    add_one(space(), arrays[thread]);
    add_one(space(), borrowed);
    add_one(space(), Array<int*>("passing", n));
    arrays[(thread + round) % threads].prefetch(space());
    if (round % 50 == 0) report_text();
  });
  for (const Array<int*>& a : arrays) EXPECT_EQ(memory_of(a.get()), std::vector<int>(n, rounds));
}

TEST_P(TrackedThreads, LaunchInsideWithViewsWithoutDeadlock) {
  const Array<int*> arrays[] = {Array<int*>("a", n), Array<int*>("b", n)};
  on_threads([&](int thread, int round) {
    const auto nested = [&](auto, auto) { add_one(either(space(), round), arrays[thread % 2]); };
    wherry::with_views(space(), "lend", nested, wherry::in(arrays[1 - thread % 2]));
    add_one(either(space(), round), arrays[thread % 2]);
  });
  for (const Array<int*>& a : arrays) EXPECT_EQ(a.get()(0), threads * rounds);
}

TEST_P(TrackedThreads, EachTakeAResidentOverSharedData) {
  const std::vector<int> shared(n, 1);
  on_threads([&](int /*thread*/, int round) {
    for (int again = 0; again < 10; ++again) {
      const wherry::Resident keep(shared);
      EXPECT_EQ(sum_of(either(space(), round), shared), n);
    }
  });
  moved();
  sum_of(Space::emulated, shared);
  sum_of(Space::emulated, shared);
  EXPECT_EQ(moved(), Moved(2 * 4 * n, 0));
}

TEST_P(TrackedThreads, LoseNoWriteToAResidentThatEnds) {
  for (int round = 0; round < 20; ++round) {
    std::vector<int> v(n);
    wherry::Resident keep(v);
    std::thread writer([&] {
      for (int i = 0; i < 50; ++i) add_one(space(), v);
    });
    std::this_thread::sleep_for(std::chrono::microseconds(20 * round));
    keep.release();
    writer.join();
    EXPECT_EQ(v, std::vector<int>(n, 50));
  }
}
