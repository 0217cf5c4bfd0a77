#include "cuda/slow.hpp"

TEST_ON_EACH_SPACE(Ordering);
using Streams = Clean;

namespace {
template <class Memory>
void expect_a_slow_kokkos_kernel_is_waited_for(Space space) {
  using View = Kokkos::View<int*, Memory>;
  const View v("v", 64);
  Kokkos::parallel_for("slow", 64, SlowAddOne<View, View>{v, v});
  Index sum = 0;
  wherry::parallel_reduce(space, "sum", 64, Sum{v}, sum);
  EXPECT_EQ(sum, 64);
  Kokkos::parallel_for("slow", 64, SlowAddOne<View, View>{v, v});
  EXPECT_EQ(wherry::get(v)(63), 2);
}
}  // namespace

TEST_P(Ordering, ALaunchComesAfterTheApplicationsOwnKernels) {
  expect_a_slow_kokkos_kernel_is_waited_for<Kokkos::CudaSpace>(space());
  expect_a_slow_kokkos_kernel_is_waited_for<Kokkos::CudaUVMSpace>(space());
  expect_a_slow_kokkos_kernel_is_waited_for<Kokkos::CudaHostPinnedSpace>(space());
}

TEST_P(Ordering, PinnedAndManagedMemoryAreUsedInPlaceAndDoneOnReturn) {
  const Kokkos::View<int*, Kokkos::CudaUVMSpace> managed("managed", 4);
  const Kokkos::View<int*, Kokkos::CudaHostPinnedSpace> pinned("pinned", 4);
  wherry::set_mismatch(wherry::Mismatch::error);
  wherry::parallel_for(space(), "views", 4, SlowKernel{managed, pinned});
  EXPECT_EQ(pinned(3), 1);
  wherry::parallel_for(
      space(), "pointers", 4,
      SlowKernel{wherry::in(pinned.data(), 4), wherry::overwrite(managed.data(), 4)});
  EXPECT_EQ(managed(3), 2);
  wherry::parallel_for(space(), "in disguise", 4,
                       SlowKernel{managed, HostView<int*>(pinned.data(), 4)});
  EXPECT_EQ(pinned(3), 3);
  EXPECT_EQ(moved(), Moved(0, 0));
}

TEST_P(Ordering, PinnedAndManagedMemoryConvertLikeAnyOther) {
  const Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::CudaUVMSpace> managed("managed", 2, 2);
  const Kokkos::View<int**, Kokkos::LayoutRight, Kokkos::CudaHostPinnedSpace> pinned("pinned", 2,
                                                                                     2);
  for (int* data : {managed.data(), pinned.data()}) std::iota(data, data + 4, 0);
  wherry::parallel_for(space(), "column", 2,
                       Double<int, Kokkos::LayoutLeft>{Kokkos::subview(managed, Kokkos::ALL, 1)});
  EXPECT_EQ(managed(1, 1), 6);
  wherry::parallel_for(space(), "column", 2,
                       Double<int, Kokkos::LayoutLeft>{Kokkos::subview(pinned, Kokkos::ALL, 1)});
  EXPECT_EQ(pinned(1, 1), 6);
  EXPECT_EQ(pinned(1, 0), 2);
}

TEST_F(Streams, ALaunchIsAsynchronousButDoneWithItsHostData) {
  std::vector<int> input{1, 2, 3};
  const DeviceView<int*> output("output", 3);
  wherry::parallel_for(Space::cuda, "slow", 3, SlowKernel{input, output});
  wherry::parallel_for(Space::cuda, "queued behind it", 3, SlowKernel{input, output});
  EXPECT_TRUE(is_busy(Kokkos::Cuda{}));
  input.assign(3, 0);
  wherry::fence();
  EXPECT_FALSE(is_busy(Kokkos::Cuda{}));
  EXPECT_EQ(memory_of(output), (std::vector{2, 3, 4}));
}

struct Idle {
  KOKKOS_FUNCTION void operator()(Index /*i*/) const {}
};

TEST_F(Streams, StagingFencesNoOtherStream) {
  const Stream slow;
  const Stream quick;
  const DeviceView<int*> busy("busy", 1);
  std::vector<int> v(1000, 1);
  Kokkos::parallel_for("load the kernel", Kokkos::RangePolicy<>(quick.exec, 0, 1), Idle{});
  wherry::parallel_for(slow.exec, "load the kernel", 1, SlowKernel{busy, busy});
  wherry::parallel_for(quick.exec, "warm the pool", 1000, Double<>{v});
  for (int i = 0; i < 4; ++i) wherry::parallel_for(slow.exec, "slow", 1, SlowKernel{busy, busy});
  // Plain Kokkos first, since a debugging tool may run all streams in turn.
  Kokkos::parallel_for("control", Kokkos::RangePolicy<>(quick.exec, 0, 1), Idle{});
  quick.exec.fence();
  if (!is_busy(slow.exec)) GTEST_SKIP() << "streams do not overlap here";
  wherry::parallel_for(quick.exec, "twice", 1000, Double<>{v});
  EXPECT_TRUE(is_busy(slow.exec));
  EXPECT_EQ(v[999], 4);
  wherry::fence();
}

TEST_F(Streams, ThePoolNeverHandsOutMemoryThatAStreamStillReads) {
  const Stream first;
  const Stream second;
  const DeviceView<int*> outputs[] = {DeviceView<int*>("a", 256), DeviceView<int*>("b", 256),
                                      DeviceView<int*>("c", 256)};
  const std::vector<int> ones(256, 1);
  std::vector<int> other(256, 50);
  for (int round = 0; round < 2; ++round) {  // the second finds the pool warm
    wherry::parallel_for(first.exec, "staged input", 256, SlowKernel{ones, outputs[0]});
    wherry::parallel_for(second.exec, "wants a buffer", 256, Copy<>{other, outputs[2]});
    wherry::parallel_for(first.exec, "dropped input", 256,
                         SlowKernel{wherry::Array<int*>("dropped", ones), outputs[1]});
    wherry::parallel_for(Space::cuda, "wants a buffer", 256, Copy<>{other, outputs[2]});
    wherry::fence();
    EXPECT_EQ(memory_of(outputs[0]), std::vector<int>(256, 2));
    EXPECT_EQ(memory_of(outputs[1]), std::vector<int>(256, 2));
  }
}

TEST_F(Streams, AnArrayOrdersTheStreamsThatUseIt) {
  const wherry::Array<int*> a("a", 4);
  const Stream first;
  const Stream second;
  wherry::parallel_for(first.exec, "slow", 4, SlowKernel{a, a});
  wherry::parallel_for(second.exec, "twice", 4, Double<>{a});
  wherry::parallel_for(Space::cuda, "slow", 4, SlowKernel{a, a});
  wherry::parallel_for(first.exec, "twice", 4, Double<>{a});
  wherry::parallel_for(second.exec, "slow", 4, SlowKernel{a, a});
  EXPECT_EQ(memory_of(a.get()), std::vector<int>(4, 7));
}

TEST_F(Streams, AnInstanceThatIsNotThePolicysIsAConflict) {
  const Stream stream;
  std::vector<int> v{1};
  EXPECT_TRUE(throws<wherry::SpaceError>(
      [&] { wherry::parallel_for(stream.exec, "clash", Kokkos::RangePolicy<>(0, 1), Double<>{v}); },
      {"holds another"}));
  wherry::parallel_for(stream.exec, "agree", Kokkos::RangePolicy<>(stream.exec, 0, 1), Double<>{v});
  EXPECT_EQ(v[0], 2);
}
