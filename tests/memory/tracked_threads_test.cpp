#include <atomic>
#include <functional>
#include <future>
#include <thread>

#include "support/kernels.hpp"
#include "support/threads.hpp"

TEST_ON_EACH_SPACE(TrackedThreads);

using wherry::Array;

struct AddOne {
  InOut<int*> v;
  KOKKOS_FUNCTION void operator()(Index i) const { v(i) += 1; }
};

namespace {
constexpr int threads = 4;
constexpr int rounds = 100;
constexpr int length = 64;

void add_one(Space space, const InOut<int*>& v) {
  wherry::parallel_for(space, "add one", v.size(), AddOne{v});
}

template <class Work>
void in_rounds(const Work& work) {
  on_threads(threads, [&](int thread) {
    for (int round = 0; round < rounds; ++round) EXPECT_NO_THROW(work(thread, round));
  });
}

/// Half of the launches run on the other side, so the data keeps moving.
Space either(Space space, int turn) {
  const Space other =
      space == Space::emulated ? wherry::available_spaces().front() : Space::emulated;
  return turn % 2 == 0 ? space : other;
}
}  // namespace

TEST_P(TrackedThreads, TakeTurnsAtOneArray) {
  const Array<int*> a("a", length);
  in_rounds([&](int thread, int round) {
    add_one(either(space(), thread + round), a);
    const auto seen = a.get();
    EXPECT_EQ(seen(0), seen(length - 1));
  });
  EXPECT_EQ(memory_of(a.get()), std::vector<int>(length, threads * rounds));
}

TEST_P(TrackedThreads, WorkOnTheirOwnPartsWithGuardsToo) {
  const Array<int**> a("a", length, threads);
  std::vector<int> kept(std::size_t{length} * threads);
  wherry::Resident keep(kept);
  in_rounds([&](int thread, int round) {
    for (const InOut<int*>& own : {InOut<int*>(wherry::subview(a, Kokkos::ALL, thread)),
                                   wherry::inout(&kept[Index{length} * thread], length)}) {
      add_one(either(space(), round), own);
      const auto host = wherry::host_write(own);
      for (int i = 0; i < length; ++i) host(i) += 1;
    }
  });
  keep.release();
  EXPECT_EQ(kept, std::vector<int>(kept.size(), 2 * rounds));
  EXPECT_EQ(memory_of(a.get()), kept);
}

TEST_P(TrackedThreads, ShareMemoryThatHoldsOneArrayAtATime) {
  wherry::set_device_memory_limit(Index{4} * length);
  std::vector<Array<int*>> arrays(threads);
  for (Array<int*>& a : arrays) a.resize(length);
  in_rounds([&](int thread, int round) {
    std::vector<int> borrowed(length);
    add_one(space(), arrays[thread]);
    add_one(space(), borrowed);
    add_one(space(), Array<int*>("passing", length));
    arrays[(thread + round) % threads].prefetch(space());
    if (round % 50 == 0) report_text();
  });
  for (const Array<int*>& a : arrays)
    EXPECT_EQ(memory_of(a.get()), std::vector<int>(length, rounds));
}

TEST_P(TrackedThreads, LaunchInsideWithViewsWithoutDeadlock) {
  const Array<int*> arrays[] = {Array<int*>("a", length), Array<int*>("b", length)};
  in_rounds([&](int thread, int round) {
    const auto nested = [&](const auto&, const auto&) {
      add_one(either(space(), round), arrays[thread % 2]);
    };
    wherry::with_views(space(), "lend", nested, wherry::in(arrays[1 - thread % 2]));
    add_one(either(space(), round), arrays[thread % 2]);
  });
  for (const Array<int*>& a : arrays) EXPECT_EQ(a.get()(0), threads * rounds);
}

TEST_F(Clean, ReadersThatWaitForMemoryLetAWriterIn) {
  wherry::set_device_memory_limit(Index{6} * length);
  const Array<int*> wanted("wanted", length);
  const Array<int*> lent("lent", length);
  std::vector<std::thread> readers(32);
  const auto write_among_readers = [&](const auto&, const auto&) {
    for (std::thread& reader : readers) {
      reader = std::thread([&] { wanted.prefetch(Space::emulated); });
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    add_one(wherry::available_spaces().front(), wanted);
  };
  wherry::with_views(Space::emulated, "lend", write_among_readers, wherry::inout(lent));
  for (std::thread& reader : readers) reader.join();
  EXPECT_EQ(sum_of(Space::emulated, wanted), length);
}

TEST_P(TrackedThreads, EachTakeAResidentOverSharedData) {
  const std::vector<int> shared(length, 1);
  in_rounds([&](int /*thread*/, int round) {
    for (int again = 0; again < 10; ++again) {
      const wherry::Resident keep(shared);
      EXPECT_EQ(sum_of(either(space(), round), shared), length);
    }
  });
  moved();
  sum_of(Space::emulated, shared);
  sum_of(Space::emulated, shared);
  EXPECT_EQ(moved(), Moved(2 * 4 * length, 0));
}

TEST_P(TrackedThreads, LoseNoWriteToAResidentThatEnds) {
  for (int round = 0; round < 20; ++round) {
    std::vector<int> v(length);
    wherry::Resident keep(v);
    std::thread writer([&] {
      for (int i = 0; i < 50; ++i) add_one(space(), v);
    });
    std::this_thread::sleep_for(std::chrono::microseconds(20 * round));
    keep.release();
    writer.join();
    EXPECT_EQ(v, std::vector<int>(length, 50));
  }
}

TEST_P(TrackedThreads, KeepAResultThatLiesAmongOtherElementsInUse) {
  const Kokkos::View<Index**, Kokkos::LayoutRight, Kokkos::HostSpace> matrix("matrix", 4, 4);
  const Kokkos::View<Index*, Kokkos::LayoutStride, Kokkos::HostSpace> diagonal(
      matrix.data(), Kokkos::LayoutStride(4, 5));
  const Array<int*> ones("ones", std::vector<int>(rounds, 1));
  matrix(3, 3) = 1;
  wherry::Resident keep(matrix);
  constexpr int doublings = std::min(rounds, 60);
  in_rounds([&](int thread, int round) {
    if (thread == 0) {
      return wherry::parallel_for(space(), "twice", round < doublings ? 4 : 3,
                                  Double<Index>{diagonal});
    }
    Index* const result = &matrix(0, thread);
    wherry::parallel_reduce(either(space(), round), "sum", round + 1, Sum{ones}, *result);
    EXPECT_EQ(wherry::get(wherry::in(result, 1))(0), round + 1);
  });
  keep.release();
  EXPECT_EQ(matrix(3, 3), Index{1} << doublings);
}

TEST_F(Clean, EmulatedStartsWatchingAtAnyMomentOfAnotherThreadsWrite) {
  const std::vector<int> terms{3, 4};
  for (int round = 0; round < 4 * rounds; ++round) {
    std::vector<Index> totals{round, 0};
    wherry::Resident keep(totals);
    std::atomic<int> writes{0};
    std::atomic<bool> is_watched{false};
    std::thread writer([&] {
      do {
        if (round % 2 == 0) {
          wherry::parallel_reduce(wherry::available_spaces().front(), "sum", 2, Sum{terms},
                                  totals[1]);
        } else {
          wherry::host_write(wherry::inout(&totals[1], 1))(0) = 7;
        }
        ++writes;
      } while (!is_watched);
    });
    while (writes == 0) std::this_thread::yield();
    wherry::Resident(wherry::in(totals.data(), 1)).prefetch(Space::emulated);
    is_watched = true;
    writer.join();
    keep.release();
    EXPECT_EQ(totals, (std::vector<Index>{round, 7}));
  }
}

TEST_F(Clean, EmulatedStartsWatchingBesideAnotherThreadsWrite) {
  std::vector<int> v(std::size_t{2} * length);
  wherry::Resident keep(v);
  auto guard = wherry::host_write(wherry::inout(&v[length], length));
  std::thread writer([&] {
    for (int i = 0; i < length; ++i) guard(i) = 1;
  });
  add_one(Space::emulated, wherry::inout(v.data(), length));
  writer.join();
  guard.release();
  add_one(Space::emulated, v);
  EXPECT_EQ(sum_of(Space::emulated, v), 4 * length);

  v[length] = 7;
  EXPECT_TRUE(throws<wherry::AccessError>([&] { keep.release(); }, {"element (64)"}));
}

#ifdef KOKKOS_ENABLE_SERIAL
namespace {

/// Counts, and halfway lets `other_work` run on a second thread for as long as it gets on.
struct InterruptedCount {
  const std::function<void()>* other_work;
  std::future<void>* other;

  void operator()(Index i, Index& count) const {
    ++count;
    if (i != length / 2) return;
    *other = std::async(std::launch::async, *other_work);
    other->wait_for(std::chrono::milliseconds(50));
  }
};

struct FailingCount {
  void operator()(Index i, Index& count) const {
    if (i == length / 2) throw std::domain_error("halfway");
    ++count;
  }
};

/// Kokkos's Serial space adds up in the result itself.
void count_beside(const std::function<void()>& other_work, Index& result) {
  std::future<void> other;
  wherry::parallel_reduce("count", Kokkos::RangePolicy<Kokkos::Serial>(0, length),
                          InterruptedCount{&other_work, &other}, result);
  other.get();
}

}  // namespace

TEST_F(Clean, AnotherThreadsEvictionLeavesAResultAlone) {
  std::vector<Index> totals{100, 100};
  wherry::set_device_memory_limit(Index{4} * length);
  wherry::Resident keep(totals);
  wherry::parallel_for(Space::emulated, "twice", 2, Double<Index>{totals});
  count_beside([] { Array<int*>("large", length).prefetch(Space::emulated); }, totals[1]);
  keep.release();
  EXPECT_EQ(totals, (std::vector<Index>{200, length}));
}

TEST_F(Clean, AnotherThreadsReleaseLeavesAResultAlone) {
  std::vector<Index> totals{100, 100};
  wherry::Resident keep(totals);
  wherry::parallel_for(Space::emulated, "twice", 2, Double<Index>{totals});
  count_beside([&] { keep.release(); }, totals[1]);
  EXPECT_EQ(totals, (std::vector<Index>{200, length}));
}

TEST_F(Clean, EmulatedStartsWatchingBesideAnotherThreadsResult) {
  std::vector<Index> totals{100, 100};
  wherry::Resident keep(totals);
  count_beside([&] { wherry::Resident(wherry::in(totals.data(), 1)).prefetch(Space::emulated); },
               totals[1]);
  keep.release();
  EXPECT_EQ(totals, (std::vector<Index>{100, length}));
}

TEST_F(Clean, AFailedReductionDoesNotPassForADirectWrite) {
  std::vector<Index> totals{100, 100};
  wherry::Resident keep(totals);
  wherry::parallel_for(Space::emulated, "twice", 2, Double<Index>{totals});
  EXPECT_THROW(wherry::parallel_reduce("count", Kokkos::RangePolicy<Kokkos::Serial>(0, length),
                                       FailingCount{}, totals[1]),
               std::domain_error);
  EXPECT_EQ(wherry::get(totals)(1), 200);
  totals[0] = 7;
  EXPECT_TRUE(throws<wherry::AccessError>([&] { keep.release(); }, {"element (0)"}));
}

TEST_F(Clean, AFailedReductionLeavesTheSidesInAgreement) {
  std::vector<Index> total{100};
  const wherry::Resident keep(total);
  keep.prefetch(Space::emulated);
  EXPECT_THROW(wherry::parallel_reduce("count", Kokkos::RangePolicy<Kokkos::Serial>(0, length),
                                       FailingCount{}, total[0]),
               std::domain_error);
  const Array<Index*> copy("copy", 1);
  wherry::parallel_for(Space::emulated, "copy", 1, Copy<Index>{total, copy});
  EXPECT_EQ(copy.get()(0), wherry::get(total)(0));
}
#endif
