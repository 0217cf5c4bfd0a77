#pragma once

#include <cuda_runtime_api.h>

#include <chrono>
#include <thread>

#include "device/host_threads.hpp"
#include "support/kernels.hpp"

/// Keeps a device thread busy for about 50 ms.
KOKKOS_INLINE_FUNCTION void dawdle() {
#ifdef __CUDA_ARCH__
  for (const long long start = clock64(); clock64() - start < 100'000'000;) {
  }
#endif
}

template <class From, class To>
struct SlowAddOne {
  From from;
  To to;
  KOKKOS_FUNCTION void operator()(Index i) const {
    dawdle();
    to(i) = from(i) + 1;
  }
};
using SlowKernel = SlowAddOne<In<int*>, Overwrite<int*>>;

/// A stream that is not ordered with any other, and its Kokkos instance.
class Stream {
  struct Handle {
    Handle() { EXPECT_EQ(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), cudaSuccess); }
    ~Handle() { cudaStreamDestroy(stream); }
    cudaStream_t stream = nullptr;
  } handle_;

 public:
  const Kokkos::Cuda exec{handle_.stream};
};

/// Delays the per-thread streams of the threads that help with a copy, so that a kernel which does
/// not wait for them comes first.
inline void hold_up_the_helpers_streams() {
  wherry::detail::run_on_host_threads(wherry::detail::host_thread_count(), [](int worker) {
    const auto pause = [](void* /*data*/) {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
    };
    if (worker > 0) EXPECT_EQ(cudaLaunchHostFunc(cudaStreamPerThread, pause, nullptr), cudaSuccess);
  });
}

/// Doubles host data three times, in sizes that take few chunks and many.
template <class Where>
void expect_large_data_to_arrive(const Where& where) {
  for (const Index count : {1 << 20, 16 << 20}) {
    std::vector<int> v = counting(count);
    std::vector<int> expected = v;
    for (int& each : expected) each *= 8;
    for (int round = 0; round < 3; ++round) {
      hold_up_the_helpers_streams();
      wherry::parallel_for(where, "twice", count, Double<>{v});
    }
    EXPECT_TRUE(v == expected) << count;
  }
}

inline bool is_busy(const Kokkos::Cuda& exec) {
  return cudaStreamQuery(exec.cuda_stream()) == cudaErrorNotReady;
}
