#include "cuda/slow.hpp"

using wherry::Array;

struct Count {
  KOKKOS_FUNCTION void operator()(Index /*i*/, int& count) const { ++count; }
};

namespace {
/// Loads the kernels and warms the pools, either of which may wait for the whole device.
class TrackedStreams : public Clean {
 protected:
  TrackedStreams() {
    for (const Array<int*>& each : {a_, b_, c_}) {
      each.host_write()(0) = 0;
      wherry::parallel_for(slow_.exec, "warm", 4, Copy<>{each, each});
      wherry::parallel_for(quick_.exec, "warm", 4, Double<>{each});
      EXPECT_EQ(each.get()(0), 0);
    }
    wherry::parallel_for(slow_.exec, "warm", 1, SlowKernel{spare_, spare_});
    wherry::fence();
  }
  ~TrackedStreams() override { wherry::fence(); }

  void SetUp() override {  // a debugging tool may run all streams in turn
    wherry::parallel_for(slow_.exec, "control", 1, SlowKernel{spare_, spare_});
    const bool is_queued = is_busy(slow_.exec);
    wherry::fence();
    if (!is_queued) GTEST_SKIP() << "streams do not overlap here";
  }

  const Stream slow_;
  const Stream quick_;
  const Array<int*> a_{"a", 4};
  const Array<int*> b_{"b", 4};
  const Array<int*> c_{"c", 4};
  const DeviceView<int*> spare_{"spare", 1};
};
}  // namespace

TEST_F(TrackedStreams, ReadersOfOneArrayOverlap) {
  a_.host_write()(3) = 5;
  a_.prefetch(Space::cuda);
  wherry::fence();
  wherry::parallel_for(slow_.exec, "slow", 4, SlowKernel{a_, b_});
  wherry::parallel_for(quick_.exec, "quick", 4, Copy<>{a_, c_});
  EXPECT_EQ(c_.host_read()(3), 5);
  EXPECT_TRUE(is_busy(slow_.exec));
  EXPECT_EQ(b_.host_read()(3), 6);
}

TEST_F(TrackedStreams, AWriterWaitsForEveryReader) {
  a_.host_write()(3) = 5;
  wherry::parallel_for(slow_.exec, "slow", 4, SlowKernel{a_, b_});
  wherry::parallel_for(Space::cuda, "quick", 4, Copy<>{a_, c_});
  wherry::parallel_for(quick_.exec, "twice", 4, Double<>{a_});
  EXPECT_EQ(b_.get()(3), 6);
  EXPECT_EQ(a_.get()(3), 10);
}

TEST_F(TrackedStreams, AnUploadWaitsForAReader) {
  wherry::parallel_for(slow_.exec, "slow", 4, SlowKernel{a_, b_});
  a_.host_write()(3) = 5;
  wherry::parallel_for(quick_.exec, "quick", 4, Copy<>{a_, c_});
  EXPECT_EQ(b_.get()(3), 1);
  EXPECT_EQ(c_.get()(3), 5);
}

TEST_F(TrackedStreams, AHostReadWaitsForItsOwnArrayAlone) {
  a_.host_write()(0) = 5;
  twice(Space::cuda, a_);
  wherry::parallel_for(Space::cuda, "slow", 4, SlowKernel{b_, b_});
  EXPECT_EQ(a_.host_read()(0), 10);
  EXPECT_TRUE(is_busy(Kokkos::Cuda{}));
  EXPECT_EQ(b_.host_read()(0), 1);
}

TEST_F(TrackedStreams, EvictionAndResizeWaitForASlowKernel) {
  wherry::parallel_for(slow_.exec, "slow", 4, SlowKernel{a_, a_});
  a_.resize(5);
  wherry::parallel_for(slow_.exec, "slow", 4, SlowKernel{b_, b_});
  wherry::set_device_memory_limit(16);
  wherry::parallel_for(quick_.exec, "needs all the room", 4,
                       Double<>{Array<int*>("d", counting(4, 50))});
  EXPECT_EQ(memory_of(a_.get()), (std::vector{1, 1, 1, 1, 0}));
  EXPECT_EQ(b_.get()(3), 1);
}

TEST_F(TrackedStreams, AResultWaitsForTheReadersOfItsResidentView) {
  const DeviceView<int*> alpha("alpha", 1);
  const wherry::Resident keep(alpha);
  const auto count = [&] {
    wherry::parallel_reduce(quick_.exec, "count", 4, Count{}, DeviceView<int>(alpha.data()));
  };
  count();
  wherry::host_write(alpha)(0) = 10;
  wherry::parallel_for(slow_.exec, "slow", 1, SlowKernel{alpha, b_});
  count();
  EXPECT_EQ(b_.get()(0), 11);
  EXPECT_EQ(wherry::get(alpha)(0), 4);
}

TEST_F(TrackedStreams, AReleasedDeviceViewIsReadyForPlainKokkos) {
  const DeviceView<int*> view("view", 4);
  wherry::Resident keep(view);
  wherry::parallel_for(slow_.exec, "slow", 4, SlowKernel{view, view});
  keep.release();
  Kokkos::parallel_for("plain", 4, SlowAddOne<DeviceView<int*>, DeviceView<int*>>{view, view});
  EXPECT_EQ(memory_of(view), std::vector<int>(4, 2));
}
