#include "cuda/device_check.hpp"

#include <cuda_runtime_api.h>

namespace wherry::detail {

const char* why_no_cuda_device() {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) return cudaGetErrorString(status);
  return count > 0 ? nullptr : cudaGetErrorString(cudaErrorNoDevice);
}

}  // namespace wherry::detail
