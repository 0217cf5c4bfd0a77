#include "device/devices.hpp"

#include <cuda_runtime_api.h>

#include <wherry/space/detail/kokkos_compat.hpp>

namespace wherry::detail {

int device_count() {
  int count = 0;
  if (cudaGetDeviceCount(&count) == cudaSuccess) return count;
  static_cast<void>(cudaGetLastError());
  return 0;
}

Devices survey_devices() {
  Devices devices;
  cudaDriverGetVersion(&devices.driver);
  devices.runtime = CUDART_VERSION;
#ifdef __CUDA_ARCH_LIST__
  constexpr int architectures[] = {__CUDA_ARCH_LIST__};
  devices.built_for = architectures[0] / 10;
#endif
  devices.runs_on_later_ones = !compat::needs_its_own_major_architecture;

  int count = 0;
  cudaError_t status = cudaGetDeviceCount(&count);
  for (int number = 0; status == cudaSuccess && number < count; ++number) {
    cudaDeviceProp facts{};
    if ((status = cudaGetDeviceProperties(&facts, number)) != cudaSuccess) break;
    devices.found.push_back({facts.name, 10 * facts.major + facts.minor,
                             static_cast<std::int64_t>(facts.totalGlobalMem),
                             facts.multiProcessorCount});
  }
  if (devices.found.empty())
    devices.why_none = cudaGetErrorString(status != cudaSuccess ? status : cudaErrorNoDevice);
  return devices;
}

}  // namespace wherry::detail
