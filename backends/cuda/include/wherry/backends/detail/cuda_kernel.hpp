#pragma once

// Each of Wherry's own kernels is a plan, which says what a thread does, and a functor for it.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <wherry/backends/detail/cuda_workspace.hpp>
#include <wherry/space/detail/parts.hpp>

namespace wherry::detail {

struct CudaGrid {
  unsigned blocks;
  unsigned threads;
  unsigned shared_bytes = 0;
};

/// What a plan tells the compiler and the runtime. A 0 leaves it to them.
struct CudaHints {
  int most_threads = 0;
  /// On a multiprocessor. Told of one, the compiler spends registers to keep more loads in flight.
  int least_blocks = 0;
  /// The share of a multiprocessor's memory that is not to be cache, in percent.
  int shared_percent = cudaSharedmemCarveoutDefault;
};

/// Enough blocks of that size for so many threads, but no more than `most`.
inline unsigned cuda_blocks_for(std::int64_t threads, unsigned block, unsigned most = 0x7fff'ffff) {
  return static_cast<unsigned>(std::clamp<std::int64_t>(parts_of(threads, block), 1, most));
}

/// All that a graph needs to start a kernel again.
struct CudaKernel {
  const void* function;
  CudaGrid grid;
  std::size_t scratch_bytes;
  bool takes_functor_by_value;
  /// Only the copy of the runtime that is linked with a kernel knows its address.
  decltype(&cudaGraphAddKernelNode) add_node;
};

/// Tells a `Graph` that is watching the calling thread, if there is one.
void trace_cuda_kernel(const CudaKernel& kernel, const void* functor, std::size_t functor_bytes,
                       const void* plan, std::size_t plan_bytes);

/// A kernel's parameters have 4 KiB. A larger functor goes through the device's memory.
template <class Plan, class Functor>
inline constexpr bool fits_cuda_parameters = sizeof(Functor) + sizeof(Plan) + alignof(Functor) +
                                                 16 <=
                                             4096;

template <class Plan, class Functor>
using CudaArgument =
    std::conditional_t<fits_cuda_parameters<Plan, Functor>, Functor, const Functor*>;

// What launches a kernel is static, since each source file has its own copy of Kokkos's locks.

// NOLINTBEGIN(performance-unnecessary-value-param): a kernel cannot refer to the host
template <class Plan, class Functor>
__global__ static void __launch_bounds__(Plan::hints.most_threads, Plan::hints.least_blocks)
    cuda_kernel(const CudaArgument<Plan, Functor> functor, const Plan plan, std::byte* scratch) {
  if constexpr (fits_cuda_parameters<Plan, Functor>) {
    plan.run(functor, scratch);
  } else {
    plan.run(*functor, scratch);
  }
}
// NOLINTEND(performance-unnecessary-value-param)

/// The threads lie along y as in Kokkos, whose random numbers and unique tokens rely on that.
template <class Plan, class Functor>
static cudaError_t start_cuda_kernel(cudaStream_t stream, CudaWorkspace& workspace,
                                     const CudaGrid& grid, const Plan& plan,
                                     const Functor& functor) {
  const auto* const function = reinterpret_cast<const void*>(&cuda_kernel<Plan, Functor>);
  if constexpr (Plan::hints.shared_percent != cudaSharedmemCarveoutDefault) {
    // This call would clear an error that the application has yet to ask for.
    static std::atomic<bool> is_set{false};
    if (!is_set.load(std::memory_order_relaxed) && cudaPeekAtLastError() == cudaSuccess) {
      cudaFuncSetAttribute(function, cudaFuncAttributePreferredSharedMemoryCarveout,
                           Plan::hints.shared_percent);
      is_set = true;
    }
  }
  constexpr bool by_value = fits_cuda_parameters<Plan, Functor>;
  const void* argument = std::addressof(functor);
  trace_cuda_kernel({function, grid, workspace.scratch_bytes(), by_value, &cudaGraphAddKernelNode},
                    argument, sizeof functor, &plan, sizeof plan);
  if constexpr (!by_value) argument = workspace.upload(argument, sizeof functor);
  std::byte* scratch = workspace.scratch();
  void* arguments[] = {by_value ? const_cast<void*>(argument) : static_cast<void*>(&argument),
                       const_cast<Plan*>(&plan), static_cast<void*>(&scratch)};
  return cudaLaunchKernel(function, dim3(grid.blocks), dim3(1, grid.threads), arguments,
                          grid.shared_bytes, stream);
}

/// A warp for each scheduler, which any kernel has registers for. Smaller blocks start too slowly.
inline constexpr unsigned usual_cuda_block = 128;

/// The plan of a loop. `Threads` has a `count()`, and a `visit(number, functor)`.
template <class Threads, unsigned block>
struct CudaLoop {
  /// Without the largest first-level cache, a stencil takes a tenth longer.
  static constexpr CudaHints hints =
      block == usual_cuda_block ? CudaHints{0, 0, cudaSharedmemCarveoutMaxL1} : CudaHints{};

  Threads threads;

  CudaGrid grid() const { return {cuda_blocks_for(threads.count(), block), block}; }

  template <class Functor>
  __device__ __forceinline__ void run(const Functor& functor, std::byte* /*scratch*/) const {
    const std::uint64_t step = std::uint64_t{gridDim.x} * block;
    const auto count = static_cast<std::uint64_t>(threads.count());
#pragma unroll 1
    for (auto k = std::uint64_t{blockIdx.x} * block + threadIdx.y; k < count; k += step)
      threads.visit(static_cast<std::int64_t>(k), functor);
  }
};

}  // namespace wherry::detail
