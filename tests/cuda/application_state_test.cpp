// The application's own use of CUDA, which Wherry must leave as plain Kokkos would.

#include <Kokkos_DualView.hpp>

#include "cuda/slow.hpp"

using ApplicationState = Clean;

TEST_F(ApplicationState, APendingErrorStays) {
  const auto provoke = [](cudaError_t error) {
    EXPECT_EQ(error == cudaErrorInvalidValue ? cudaMemset(nullptr, 0, 1) : cudaSetDevice(1000),
              error);
  };
  const Stream stream;
  for (const cudaError_t error : {cudaErrorInvalidDevice, cudaErrorInvalidValue}) {
    provoke(error);
    std::vector<int> v(3'000'000, 1);
    const wherry::Array<int*> a("a", v);
    twice(Space::cuda, v);
    wherry::parallel_for(stream.exec, "slow", 1, SlowKernel{a, a});
    twice(Space::automatic, a);
    wherry::deep_copy(Space::cuda, v, a);
    EXPECT_EQ(sum_of(Space::cuda, v), 6'000'002);
    EXPECT_EQ(cudaGetLastError(), error);
  }
}

TEST_F(ApplicationState, ThePerThreadStreamCarriesLargeData) {
  expect_large_data_to_arrive(Kokkos::Cuda(cudaStreamPerThread));
}

struct SlowScan {
  KOKKOS_FUNCTION void operator()(Index /*i*/, int& sum, bool /*is_final*/) const {
    dawdle(), ++sum;
  }
};

TEST_F(ApplicationState, AScansTotalWaitsForItsOwnStream) {
  const Stream stream;
  for (const int count : {3, 5}) {
    int total = 0;
    wherry::parallel_scan(stream.exec, "scan", count, SlowScan{}, total);
    EXPECT_EQ(total, count);
  }
}

namespace {
class Captures : public Clean {
 protected:
  Captures() {
    a_.host_write()(0) = 1;
    wherry::parallel_for(stream_.exec, "twice", 1, Double<>{a_});
  }
  ~Captures() override {
    wherry::fence();
    if (graph_ != nullptr) cudaGraphExecDestroy(graph_);
  }

  template <class Calls>
  void capture(const Calls& calls) {
    cudaGraph_t graph = nullptr;
    ASSERT_EQ(cudaStreamBeginCapture(stream_.exec.cuda_stream(), cudaStreamCaptureModeGlobal),
              cudaSuccess);
    EXPECT_NO_THROW(calls());
    ASSERT_EQ(cudaStreamEndCapture(stream_.exec.cuda_stream(), &graph), cudaSuccess);
    ASSERT_EQ(cudaGraphInstantiate(&graph_, graph, 0), cudaSuccess);
    cudaGraphDestroy(graph);
  }
  void replay() { EXPECT_EQ(cudaGraphLaunch(graph_, stream_.exec.cuda_stream()), cudaSuccess); }
  void twice_on_stream(const InOut<int*>& v) const {
    wherry::parallel_for(stream_.exec, "twice", 1, Double<>{v});
  }

  const Stream stream_;
  const wherry::Array<int*> a_{"a", 1};
  cudaGraphExec_t graph_ = nullptr;
};
}  // namespace

TEST_F(Captures, TakeLaunchesOnDataThatIsInPlace) {
  const auto view = counted(DeviceView<int*>("view", 1));
  const DeviceView<Index> sum("sum");
  wherry::parallel_reduce(stream_.exec, "sum", 1, Sum{a_}, sum);
  std::vector<int> kept{3};
  const wherry::Resident keep(kept);
  twice_on_stream(kept);
  capture([&] {
    twice_on_stream(a_);
    twice_on_stream(kept);
    wherry::parallel_for(stream_.exec, "copy", 1, Copy<>{a_, view});
    wherry::parallel_reduce(stream_.exec, "sum", 1, Sum{a_}, sum);
  });
  EXPECT_EQ(a_.get()(0), 2);
  for (const int expected : {4, 8}) {
    replay();
    EXPECT_EQ(a_.get()(0), expected);
    EXPECT_EQ(wherry::get(kept)(0), 3 * expected);
    EXPECT_EQ(memory_of(view)[0], expected);
    EXPECT_EQ(memory_of(sum)[0], expected);
  }
}

TEST_F(Captures, SeeWhatTheHostWritesLater) {
  capture([&] { twice_on_stream(a_); });
  a_.host_write()(0) = 50;
  replay();
  twice(Space::emulated, a_);
  replay();
  EXPECT_EQ(a_.get()(0), 400);
}

TEST_F(Captures, KeepTheirDataFromEviction) {
  capture([&] { twice_on_stream(a_); });
  wherry::set_device_memory_limit(4);
  const wherry::Array<int*> other("other", 1);
  EXPECT_TRUE(throws<wherry::OutOfMemory>([&] { twice_on_stream(other); }, {"\"a\""}));
  replay();
  EXPECT_EQ(a_.get()(0), 4);
}

TEST_F(Captures, StayValidWhenALaunchIsRefused) {
  std::vector<int> borrowed{1};
  const wherry::Array<int*> on_host("on_host", borrowed);
  Kokkos::DualView<int*> dual("dual", 1);
  dual.modify_host();
  Index sum = 0;
  capture([&] {
    EXPECT_TRUE(throws([&] { twice_on_stream(on_host); }, {"captured", "\"on_host\""}));
    EXPECT_TRUE(throws([&] { twice_on_stream(borrowed); }, {"captured", "a std::vector"}));
    EXPECT_TRUE(throws([&] { twice_on_stream(dual); }, {"captured", "\"dual\""}));
    EXPECT_TRUE(throws([&] { wherry::parallel_reduce(stream_.exec, "sum", 1, Sum{a_}, sum); },
                       {"captured", "its result"}));
    twice_on_stream(a_);
  });
  replay();
  EXPECT_EQ(a_.get()(0), 4);
  EXPECT_EQ(on_host.get()(0), 1);
}
