#pragma once

#include <cuda_runtime_api.h>

#include <exception>
#include <wherry/backends/detail/cuda_loop.hpp>
#include <wherry/diagnostics/error.hpp>

namespace wherry::detail {

/// Tells an error in its scope from one that the application has yet to ask for, which stays.
class PendingError {
 public:
  // A refused kernel gives this error too, so it is set aside and then raised again.
  PendingError() {
    if (pending_ == cudaErrorInvalidValue) static_cast<void>(cudaGetLastError());
  }
  ~PendingError() {
    if (pending_ == cudaErrorInvalidValue) static_cast<void>(cudaGetDeviceCount(nullptr));
  }
  PendingError(const PendingError&) = delete;
  PendingError& operator=(const PendingError&) = delete;

  bool has_changed() const {
    const cudaError_t now = cudaPeekAtLastError();
    return now != cudaSuccess && (now != pending_ || now == cudaErrorInvalidValue);
  }

 private:
  cudaError_t pending_ = cudaPeekAtLastError();
};

template <>
struct ExecutionTraits<Kokkos::Cuda> {
  static constexpr Space space = Space::cuda;
  static constexpr bool is_device = true;
  static constexpr std::int64_t max_team_threads = 1024;

  /// The threads that take neighbouring indices of a `RangePolicy`. All must call together.
  struct Warp {
    static constexpr int size = 32;

    /// Orders their earlier reads before their later writes.
    KOKKOS_FORCEINLINE_FUNCTION static void meet([[maybe_unused]] int lane) {
#ifdef __CUDA_ARCH__
      if (blockDim.x != 1 || static_cast<int>(threadIdx.y % size) != lane) {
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

  static std::int64_t max_block_scratch(const Kokkos::Cuda& exec) {
    return static_cast<std::int64_t>(exec.cuda_device_prop().sharedMemPerBlock);
  }

  /// What the null stream means depends on the flags of the file that launches on it.
  [[gnu::always_inline]] static std::uintptr_t instance_id(const Kokkos::Cuda& exec) {
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
    if (exec.cuda_stream() == nullptr) return reinterpret_cast<std::uintptr_t>(cudaStreamPerThread);
#endif
    return reinterpret_cast<std::uintptr_t>(exec.cuda_stream());
  }

  /// Whether `start_loop` takes it, and so stands in for Kokkos's `parallel_for` over a range.
  template <class Functor>
  static constexpr bool starts_loops_of = suits_cuda_loop<Functor>;

  template <class Tag, class Index, class Functor>
  static void start_loop(const Label& label, const Kokkos::Cuda& exec, std::int64_t begin,
                         std::int64_t end, const Functor& functor) {
    start_cuda_loop<Tag, Index>(label, exec, begin, end, functor);
  }

  /// Kokkos does not ask whether the runtime accepted a kernel, so this does. It is inline
  /// because each binary that links the runtime statically has a last error of its own.
  template <class Call>
  static void dispatch(const Label& label, const Call& call) {
    const PendingError pending;
    try {
      call();
    } catch (const Error&) {
      throw;
    } catch (const std::exception& refusal) {
      throw_cuda_launch_failed(label, refusal.what());
    }
    if (pending.has_changed())
      throw_cuda_launch_failed(label, cudaGetErrorString(cudaGetLastError()));
  }
};

template <>
struct MemorySpaceTraits<Kokkos::CudaSpace> : KnownMemory<Memory::device> {};
template <>
struct MemorySpaceTraits<Kokkos::CudaUVMSpace> : KnownMemory<Memory::managed> {};
template <>
struct MemorySpaceTraits<Kokkos::CudaHostPinnedSpace> : KnownMemory<Memory::pinned> {};

}  // namespace wherry::detail
