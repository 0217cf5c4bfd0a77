#pragma once

// CUB is device code that clang-tidy cannot parse, so this declares what the benchmarks call.

namespace cub {
struct DeviceReduce {
  template <class... Arguments>
  static cudaError_t Sum(Arguments&&...);
  template <class... Arguments>
  static cudaError_t TransformReduce(Arguments&&...);
};
}  // namespace cub
