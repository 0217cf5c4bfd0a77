#pragma once

#include <cuda_runtime_api.h>

#include <exception>
#include <wherry/diagnostics/error.hpp>
#include <wherry/space/detail/traits.hpp>

namespace wherry::detail {

[[noreturn]] void throw_cuda_launch_failed(const Label& label, const char* cause);

template <>
struct ExecutionTraits<Kokkos::Cuda> {
  static constexpr Space space = Space::cuda;
  static constexpr bool is_device = true;
  static constexpr std::int64_t max_team_threads = 1024;

  /// The 32 threads that take neighbouring indices of a `RangePolicy`. All must call together.
  struct Warp {
    /// Orders their earlier reads before their later writes.
    KOKKOS_FORCEINLINE_FUNCTION static void meet([[maybe_unused]] int lane) {
#ifdef __CUDA_ARCH__
      if (blockDim.x != 1 || static_cast<int>(threadIdx.y % 32) != lane) {
        Kokkos::abort("wherry: this Kokkos does not give neighbouring indices to one warp");
      }
      __syncwarp();
#endif
    }

    KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t from_lane_before(std::uint32_t word) {
#ifdef __CUDA_ARCH__
      word = __shfl_up_sync(~0U, word, 1);
#endif
      return word;
    }
  };

  static std::int64_t max_team_scratch(const Kokkos::Cuda& exec) {
    return static_cast<std::int64_t>(compat::opts_in_to_shared_memory
                                         ? exec.cuda_device_prop().sharedMemPerBlockOptin
                                         : exec.cuda_device_prop().sharedMemPerBlock);
  }

  static std::uintptr_t instance_id(const Kokkos::Cuda& exec) {
    return reinterpret_cast<std::uintptr_t>(exec.cuda_stream());
  }

  /// Kokkos does not ask whether the runtime accepted a kernel, so this does. It is inline
  /// because each binary that links the runtime statically has a last error of its own.
  template <class Call>
  static void dispatch(const Label& label, const Call& call) {
    static_cast<void>(cudaGetLastError());
    try {
      call();
    } catch (const Error&) {
      throw;
    } catch (const std::exception& refusal) {
      throw_cuda_launch_failed(label, refusal.what());
    }
    if (const cudaError_t status = cudaGetLastError(); status != cudaSuccess) {
      throw_cuda_launch_failed(label, cudaGetErrorString(status));
    }
  }
};

template <>
struct MemorySpaceTraits<Kokkos::CudaSpace> : KnownMemory<Memory::device> {};
template <>
struct MemorySpaceTraits<Kokkos::CudaUVMSpace> : KnownMemory<Memory::managed> {};
template <>
struct MemorySpaceTraits<Kokkos::CudaHostPinnedSpace> : KnownMemory<Memory::pinned> {};

}  // namespace wherry::detail
