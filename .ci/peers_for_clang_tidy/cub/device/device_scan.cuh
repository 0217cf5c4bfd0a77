#pragma once

// As device_reduce.cuh.

namespace cub {
struct DeviceScan {
  template <class... Arguments>
  static cudaError_t InclusiveSum(Arguments&&...);
};
}  // namespace cub
