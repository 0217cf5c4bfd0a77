#pragma once

// A parallel_for over a range as a plain CUDA launch. For each launch, Kokkos searches for a block
// size, copies the functor twice, and leaves the launch's status for two more calls to find out.
// That is a tenth of a short kernel's time.

#include <cuda_runtime_api.h>

#include <algorithm>
#include <exception>
#include <typeinfo>
#include <wherry/space/detail/traits.hpp>

// What Kokkos does before a kernel, for its atomics on large types. With a version that is not
// known here, or that checks each kernel, Kokkos launches the loop itself.
#if defined(KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK)
#elif KOKKOS_VERSION / 100 == 304
#define WHERRY_BEFORE_CUDA_LOOP(exec)    \
  using Kokkos::Impl::lock_array_copied; \
  KOKKOS_ENSURE_CUDA_LOCK_ARRAYS_ON_DEVICE()
#elif KOKKOS_VERSION / 100 == 407
#define WHERRY_BEFORE_CUDA_LOOP(exec)                     \
  static_cast<void>(cudaSetDevice((exec).cuda_device())); \
  desul::ensure_cuda_lock_arrays_on_device();
#endif

namespace wherry::detail {

[[noreturn]] void throw_cuda_launch_failed(const Label& label, const char* cause);

#ifdef WHERRY_BEFORE_CUDA_LOOP

/// A kernel's parameters have 4 KiB.
template <class Functor>
inline constexpr bool suits_cuda_loop = sizeof(Functor) + alignof(Functor) <= 4096 - 32;

// Both are static, since each source file has its own copy of Kokkos's locks. The threads lie along
// y as in Kokkos, whose random numbers and unique tokens rely on that.

template <class Tag, class Index, class Functor>
// NOLINTNEXTLINE(performance-unnecessary-value-param): a kernel cannot refer to the host
__global__ static void cuda_loop(const Functor functor, std::int64_t begin, std::uint64_t count) {
  const std::uint64_t step = std::uint64_t{gridDim.x} * blockDim.y;
#pragma unroll 1
  for (auto k = std::uint64_t{blockIdx.x} * blockDim.y + threadIdx.y; k < count; k += step) {
    const auto i = static_cast<Index>(begin + static_cast<std::int64_t>(k));
    if constexpr (std::is_void_v<Tag>) {
      functor(i);
    } else {
      functor(Tag{}, i);
    }
  }
}

template <class Tag, class Index, class Functor>
static void start_cuda_loop(const Label& label, const Kokkos::Cuda& exec, std::int64_t begin,
                            std::int64_t end, const Functor& functor) {
  try {
    WHERRY_BEFORE_CUDA_LOOP(exec)
  } catch (const std::exception& refusal) {
    throw_cuda_launch_failed(label, refusal.what());
  }
  std::uint64_t profiled = 0;
  const bool is_profiled = Kokkos::Tools::profileLibraryLoaded();
  if (is_profiled) {
    Kokkos::Tools::beginParallelFor(label.view().empty() ? typeid(Functor).name() : label.text(),
                                    Kokkos::Profiling::Experimental::device_id(exec), &profiled);
  }
  const auto* const kernel = reinterpret_cast<const void*>(&cuda_loop<Tag, Index, Functor>);
  // Without the largest first-level cache, a stencil takes a tenth longer.
  [[maybe_unused]] static const cudaError_t hint =
      cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferL1);
  // A warp for each scheduler, which any kernel has registers for. Smaller blocks start too slowly.
  constexpr unsigned threads = 128;
  auto count = static_cast<std::uint64_t>(end - begin);
  const auto blocks =
      static_cast<unsigned>(std::min<std::uint64_t>((count - 1) / threads + 1, 0x7fff'ffff));
  void* arguments[] = {const_cast<Functor*>(std::addressof(functor)), &begin, &count};
  const cudaError_t status =
      cudaLaunchKernel(kernel, dim3(blocks), dim3(1, threads), arguments, 0, exec.cuda_stream());
  if (is_profiled) Kokkos::Tools::endParallelFor(profiled);
  if (status != cudaSuccess)
    throw_cuda_launch_failed(label, cudaGetErrorString(cudaGetLastError()));
}

#else

template <class Functor>
inline constexpr bool suits_cuda_loop = false;
template <class Tag, class Index, class... Arguments>
void start_cuda_loop(const Arguments&... arguments);

#endif

}  // namespace wherry::detail
