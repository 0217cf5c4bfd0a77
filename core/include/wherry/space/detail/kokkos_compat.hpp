#pragma once

// Every difference between Kokkos versions is decided here.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <string>
#include <wherry/config.hpp>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

/// Code, in double parentheses, that is left out of device code. It must not instantiate a kernel.
#if KOKKOS_VERSION >= 30600
#define WHERRY_ON_HOST(code) KOKKOS_IF_ON_HOST(code)
#elif defined(KOKKOS_ACTIVE_EXECUTION_MEMORY_SPACE_HOST)
#define WHERRY_UNWRAP(...) __VA_ARGS__
#define WHERRY_ON_HOST(code) \
  { WHERRY_UNWRAP code }
#else
#define WHERRY_ON_HOST(code) \
  {}
#endif

/// Goes before a template for both sides whose arguments may be for the host alone.
#ifdef __NVCC__
#define WHERRY_AS_CALLED _Pragma("nv_exec_check_disable")
#else
#define WHERRY_AS_CALLED
#endif

/// For a function that only one pass of a CUDA compiler instantiates: see `is_device_pass`. A call
/// from it to a function for the other side is then an error, and not just a warning.
#ifdef __CUDA_ARCH__
#define WHERRY_THIS_PASS_FUNCTION __device__ __forceinline__
#else
#define WHERRY_THIS_PASS_FUNCTION [[gnu::always_inline]] inline
#endif

/// Goes before a loop around a user's functor that more copies of it would not speed up.
#ifdef __CUDA_ARCH__
#define WHERRY_NOT_UNROLLED _Pragma("unroll 1")
#else
#define WHERRY_NOT_UNROLLED
#endif

/// Declares an object that is called like a function, on both sides.
#ifdef __CUDA_ARCH__
#define WHERRY_FUNCTION_OBJECT [[maybe_unused]] static const __device__
#else
#define WHERRY_FUNCTION_OBJECT inline constexpr
#endif

/// Loads a number that no thread of the kernel writes.
#ifdef __CUDA_ARCH__
#define WHERRY_READ_ONLY_LOAD(pointer) __ldg(pointer)
#else
#define WHERRY_READ_ONLY_LOAD(pointer) (*(pointer))
#endif

namespace wherry::detail::compat {

#ifdef __CUDA_ARCH__
constexpr bool is_device_pass = true;
#else
constexpr bool is_device_pass = false;
#endif

#ifdef KOKKOS_ENABLE_CUDA
using SharedSpace = Kokkos::CudaUVMSpace;
using SharedHostPinnedSpace = Kokkos::CudaHostPinnedSpace;
#else
using SharedSpace = Kokkos::HostSpace;
using SharedHostPinnedSpace = Kokkos::HostSpace;
#endif

/// Without it, nvcc only warns of a call to the standard library's mathematics, and drops it.
#if defined(__NVCC__) && !defined(__CUDACC_RELAXED_CONSTEXPR__)
constexpr bool device_calls_constexpr = false;
#else
constexpr bool device_calls_constexpr = true;
#endif

/// Old Kokkos sees only a `join` that takes volatile references, and silently adds without one.
inline constexpr bool needs_volatile_join = KOKKOS_VERSION < 30700;

/// Kokkos 5.2 silently ignores `init` under a tag, unless the functor calls itself a reducer.
inline constexpr bool ignores_tagged_init = KOKKOS_VERSION >= 50000;

/// Kokkos, unless edited, needs a whole warp in each block of a reduction.
inline constexpr bool reduces_in_whole_warps = !config::kokkos_is_embedded;

/// Whether Kokkos throws for more team scratch than its `scratch_size_max`.
inline constexpr bool limits_team_scratch = KOKKOS_VERSION >= 50100;

/// Whether team scratch can use the larger shared memory that a kernel has to ask for.
inline constexpr bool opts_in_to_shared_memory = KOKKOS_VERSION >= 50200;

/// Whether `realloc` to the same extents keeps the allocation, so that other copies see the zeros.
inline constexpr bool realloc_keeps_its_memory = KOKKOS_VERSION >= 30600;

/// Whether a resize marks a DualView as modified even if its halves are one View.
inline constexpr bool resize_always_marks = KOKKOS_VERSION < 50000;

/// Old Kokkos aborts on a GPU of a later generation than it was built for.
inline constexpr bool needs_its_own_major_architecture = KOKKOS_VERSION < 40000;

/// Old Kokkos keeps its OpenMP state with the initialising thread.
inline constexpr bool openmp_is_tied_to_one_thread = KOKKOS_VERSION < 40000;

/// Whether Kokkos would refuse an OpenMP dispatch from the calling thread. New Kokkos aborts
/// inside a parallel region, unless nesting is on.
template <class OpenMP>
bool openmp_is_out_of_reach() {
#if KOKKOS_VERSION < 40000
  return OpenMP::in_parallel();
#elif KOKKOS_VERSION >= 40700 && defined(KOKKOS_ENABLE_OPENMP)
  return omp_get_level() > (omp_get_max_active_levels() > 1 ? 1 : 0);
#else
  return false;
#endif
}

template <class HostExec>
std::uintptr_t host_instance_id([[maybe_unused]] const HostExec& exec) {
#if KOKKOS_VERSION < 40000
  return 0;  // there is one instance of each host space
#else
  return Kokkos::Tools::Experimental::device_id(exec);
#endif
}

inline void fence([[maybe_unused]] const std::string& label) {
#if KOKKOS_VERSION < 30500
  Kokkos::fence();
#else
  Kokkos::fence(label);
#endif
}

/// When old Kokkos throws while it sets a kernel up, it leaves reference counting off for this
/// thread's Views. The next dispatch turns it on again.
inline constexpr bool throws_with_counting_off = KOKKOS_VERSION < 40400;

/// Makes and ends the elements outside any kernel. In one, Kokkos from 4.4 locks up over a View's
/// end.
inline auto sequential_allocation(const std::string& label) {
#if KOKKOS_VERSION >= 40401
  return Kokkos::view_alloc(label, Kokkos::SequentialHostInit);
#else
  return Kokkos::view_alloc(label);
#endif
}

/// The size of the allocation that begins with the View's first element, or 0. Kokkos has no
/// public way to ask, so where this member goes away the answer is always 0, which is safe.
template <class View>
auto allocation_size(const View& view, int /*preferred*/)
    -> decltype(view.impl_track().template get_record<void>()->size()) {
  const auto* record = view.impl_track().template get_record<void>();
  return record != nullptr && record->data() == view.data() ? record->size() : 0;
}
template <class View>
std::size_t allocation_size(const View& /*view*/, long /*fallback*/) {
  return 0;
}

}  // namespace wherry::detail::compat
