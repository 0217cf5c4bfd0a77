#pragma once

#include <cuda_runtime_api.h>

#include <exception>
#include <wherry/backends/detail/cuda_launch.hpp>
#include <wherry/backends/detail/cuda_tile.hpp>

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

  /// The threads that take neighbouring numbers of a `loop`. All must call together.
  struct Warp {
    static constexpr int size = 32;

    /// Orders their earlier reads before their later writes.
    KOKKOS_FORCEINLINE_FUNCTION static void meet() {
#ifdef __CUDA_ARCH__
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

  using Tile = CudaTile;
  using Workspace = CudaWorkspace;

  /// Calls `threads.visit(number, functor)` for each number below `threads.count()`.
  template <unsigned block = usual_cuda_block, class Threads, class Functor>
  static void loop(const Label& label, const Kokkos::Cuda& exec, const Threads& threads,
                   const Functor& functor) {
    CudaCall call(label, exec, instance_id(exec), typeid(Functor), Kokkos::Tools::beginParallelFor,
                  Kokkos::Tools::endParallelFor);
    const CudaLoop<Threads, block> plan{threads};
    start_in(call, plan.grid(), plan, functor);
  }

  /// These two take a `ReductionKernel`. Given a `total` on the host, they wait and write it.
  template <class Lines, class Kernel>
  static void reduce(const Label& label, const Kokkos::Cuda& exec, const Lines& lines,
                     const Kernel& kernel, void* total) {
    CudaCall call(label, exec, instance_id(exec), typeid(Kernel),
                  Kokkos::Tools::beginParallelReduce, Kokkos::Tools::endParallelReduce);
    const std::size_t bytes = total != nullptr ? CudaValues<Kernel>::bytes(kernel) : 0;
    start_cuda_reduction(call, lines, kernel, call.workspace.room_for_result(bytes));
    if (total != nullptr) call.workspace.fetch_result(total, bytes, label);
  }

  template <class Points, class Kernel>
  static void scan(const Label& label, const Kokkos::Cuda& exec, const Points& points,
                   const Kernel& kernel, void* total) {
    CudaCall call(label, exec, instance_id(exec), typeid(Kernel), Kokkos::Tools::beginParallelScan,
                  Kokkos::Tools::endParallelScan);
    const std::size_t bytes = total != nullptr ? CudaValues<Kernel>::bytes(kernel) : 0;
    start_cuda_scan(call, points, kernel, call.workspace.room_for_result(bytes));
    if (total != nullptr) call.workspace.fetch_result(total, bytes, label);
  }

  /// For a kernel that Kokkos launches, which does not ask whether the runtime accepted it. It is
  /// inline because each binary that links the runtime statically has a last error of its own.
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
