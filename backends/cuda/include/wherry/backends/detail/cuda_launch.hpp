#pragma once

// Starts Wherry's own loops, reductions and scans on an instance of Kokkos's, and does around them
// what Kokkos would.

#include <exception>
#include <typeinfo>
#include <wherry/backends/detail/cuda_chunk_scan.hpp>
#include <wherry/backends/detail/cuda_reduce.hpp>
#include <wherry/backends/detail/cuda_scan.hpp>
#include <wherry/diagnostics/error.hpp>
#include <wherry/space/detail/traits.hpp>

namespace wherry::detail {

[[noreturn]] void throw_cuda_launch_failed(const Label& label, const char* cause);

namespace {  // NOLINT(misc-anonymous-namespace-in-header,cert-dcl59-cpp): one for each source file
struct EmptyKernel {
  KOKKOS_FUNCTION void operator()(int /*index*/) const {}
};
}  // namespace

/// Kokkos's atomics on large types use locks, which each source file has to be told of.
template <class Exec>
static void prepare_cuda_atomics([[maybe_unused]] const Exec& exec) {
#if KOKKOS_VERSION / 100 == 304
  using Kokkos::Impl::lock_array_copied;
  KOKKOS_ENSURE_CUDA_LOCK_ARRAYS_ON_DEVICE()
#else
  static_cast<void>(cudaSetDevice(exec.cuda_device()));
#if KOKKOS_VERSION / 100 == 407
  desul::ensure_cuda_lock_arrays_on_device();
#else
  // Any version does that before this file's first kernel.
  [[maybe_unused]] static const bool is_done = [&] {
    Kokkos::parallel_for("wherry::prepare", Kokkos::RangePolicy<Exec>(exec, 0, 1), EmptyKernel{});
    return true;
  }();
#endif
#endif
}

/// One call's kernels, which a profiler sees as one.
class CudaCall {
 public:
  using Begin = void (*)(const std::string&, std::uint32_t, std::uint64_t*);
  using End = void (*)(std::uint64_t);

  CudaCall(const Label& given, const Kokkos::Cuda& instance, std::uintptr_t stream,
           const std::type_info& functor, Begin begin, End end)
      : label(given), exec(instance), workspace(stream) {
    if (!Kokkos::Tools::profileLibraryLoaded()) return;
    begin(label.view().empty() ? functor.name() : label.text(),
          Kokkos::Profiling::Experimental::device_id(exec), &number_);
    end_ = end;
  }
  ~CudaCall() {
    if (end_ != nullptr) end_(number_);
  }
  CudaCall(const CudaCall&) = delete;
  CudaCall& operator=(const CudaCall&) = delete;

  void check(cudaError_t status) const {
    if (status != cudaSuccess)
      throw_cuda_launch_failed(label, cudaGetErrorString(cudaGetLastError()));
  }

  const Label& label;
  const Kokkos::Cuda& exec;
  CudaWorkspace workspace;

 private:
  End end_ = nullptr;
  std::uint64_t number_ = 0;
};

template <class Plan, class Functor>
static void start_in(CudaCall& call, const CudaGrid& grid, const Plan& plan,
                     const Functor& functor) {
  try {
    prepare_cuda_atomics(call.exec);
  } catch (const std::exception& refusal) {
    throw_cuda_launch_failed(call.label, refusal.what());
  }
  call.check(start_cuda_kernel(call.exec.cuda_stream(), call.workspace, grid, plan, functor));
}

template <class Lines, class Kernel>
static void start_cuda_reduction(CudaCall& call, const Lines& lines, const Kernel& kernel,
                                 void* result) {
  using Plan = CudaReduction<Lines, Kernel>;
  Plan plan(lines, kernel, result);
  // For arrays the size varies, so one answer for all would make the sum depend on earlier calls.
  const auto ask = [&] {
    int blocks = 0;
    call.check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(
        &blocks, reinterpret_cast<const void*>(&cuda_kernel<Plan, Kernel>),
        static_cast<int>(plan.grid().threads), plan.grid().shared_bytes));
    return std::max(blocks, 1) * call.exec.cuda_device_prop().multiProcessorCount;
  };
  if constexpr (CudaValues<Kernel>::is_array) {
    plan.divide(ask());
  } else {
    static const int resident_blocks = ask();
    plan.divide(resident_blocks);
  }
  call.workspace.reserve(plan.scratch_bytes());
  start_in(call, plan.grid(), plan, kernel);
}

template <class Points, class Kernel>
static void start_cuda_scan(CudaCall& call, const Points& points, const Kernel& kernel,
                            void* result) {
  if constexpr (CudaValues<Kernel>::fits_registers) {
    const CudaTileScan<Points, Kernel> plan(points, result);
    if (const std::int64_t words = plan.published_words(); words > 0) {
      call.workspace.reserve(words * sizeof(std::uint64_t));
      start_in(call, CudaClearScratch::grid(words), CudaClearScratch{}, words);
    }
    start_in(call, plan.grid(), plan, kernel);
  } else {
    CudaChunkScan<Points, Kernel> plan(points, kernel, result);
    call.workspace.reserve(plan.scratch_bytes());
    do start_in(call, plan.grid(), plan, kernel);
    while (plan.advance());
  }
}

}  // namespace wherry::detail
