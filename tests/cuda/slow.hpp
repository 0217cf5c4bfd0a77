#pragma once

#include <cuda_runtime_api.h>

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

inline bool is_busy(const Kokkos::Cuda& exec) {
  return cudaStreamQuery(exec.cuda_stream()) == cudaErrorNotReady;
}
