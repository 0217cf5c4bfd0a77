# The edits that Kokkos 3.4.01 and its Kernels need for current compilers, CUDA releases and GPUs, and
# those that mend its wrong results.

function(wherry_edit file old new)
  file(READ "${file}" text)
  string(FIND "${text}" "${old}" position)
  if(position EQUAL -1)
    message(FATAL_ERROR "Wherry cannot edit ${file}: it does not hold \"${old}\"")
  endif()
  string(REPLACE "${old}" "${new}" text "${text}")
  file(WRITE "${file}" "${text}")
endfunction()

function(wherry_edit_kokkos source)
  # From GCC 13, other standard headers no longer bring in the fixed-width integers.
  wherry_edit("${source}/core/src/impl/Kokkos_MemoryPool.cpp"
    "#include <ostream>" "#include <cstdint>\n#include <ostream>")

  # A minimum starts from the largest finite number, and so misses infinity.
  set(traits "${source}/core/src/Kokkos_NumericTraits.hpp")
  wherry_edit("${traits}" "struct reduction_identity<signed char> {" "struct reduction_identity<signed char> {
#if __FINITE_MATH_ONLY__
#define KOKKOS_IMPL_ABOVE_ALL(largest) largest
#else
#define KOKKOS_IMPL_ABOVE_ALL(largest) __builtin_huge_valf()
#endif")
  foreach(largest FLT_MAX DBL_MAX LDBL_MAX)
    wherry_edit("${traits}" "return ${largest};" "return KOKKOS_IMPL_ABOVE_ALL(${largest});")
    wherry_edit("${traits}" "return -${largest};" "return -KOKKOS_IMPL_ABOVE_ALL(${largest});")
  endforeach()

  # Host threads keep their partial results at multiples of 16 bytes, too few for vector types.
  wherry_edit("${source}/core/src/impl/Kokkos_HostThreadTeam.hpp"
    "mask_to_16 = 0x0f };  // align to 16" "mask_to_16 = 0x3f };  // align to 64")

  # Other threads take OpenMP for uninitialised and may make no View, though they could fill it.
  set(view "${source}/core/src/Kokkos_View.hpp")
  wherry_edit("${view}" "#include <Kokkos_ExecPolicy.hpp>"
    "#include <Kokkos_ExecPolicy.hpp>\nnamespace Kokkos { bool is_initialized() noexcept; }")
  wherry_edit("${view}" "!alloc_prop::execution_space::impl_is_initialized()"
    "!alloc_prop::execution_space::impl_is_initialized() && !Kokkos::is_initialized()")

  # A View that is not initialised still asks for a default constructor.
  set(mapping "${source}/core/src/impl/Kokkos_ViewMapping.hpp")
  wherry_edit("${mapping}" "else {\n      new (ptr + i) ValueType();"
    "else if constexpr (std::is_default_constructible<ValueType>::value) {\n      new (ptr + i) ValueType();")
  wherry_edit("${mapping}" "if (alloc_size && alloc_prop::initialize) {"
    "static_assert(!alloc_prop::initialize || std::is_default_constructible<value_type>::value,
                  \"A View that is initialized needs elements with a default constructor\");
    if (alloc_size && alloc_prop::initialize) {")
endfunction()

function(wherry_edit_installed_kernels prefix)
  # Two unused functions name this member. Current compilers object without waiting for a use.
  wherry_edit("${prefix}/include/KokkosSparse_spadd_handle.hpp"
    "bool called_symbolic;" "int sort_option = 0;\n  bool called_symbolic;")

  # Gauss-Seidel's set-up shifts by a negative count for up to 512 rows.
  wherry_edit("${prefix}/include/KokkosKernels_Utils.hpp"
    "log(double (num_forward_elements) / scale_size)"
    "log(fmax(1.0, double (num_forward_elements) / scale_size))")

  # It also copies this member without having set it.
  wherry_edit("${prefix}/include/KokkosKernels_Utils.hpp" "bool lower_only;" "bool lower_only = false;")
endfunction()

function(wherry_edit_kokkos_for_cuda source architecture)
  set(cuda "${source}/core/src/Cuda")

  # Kokkos 3.4 knows no GPU after sm_86 and treats all from sm_70 alike, so one of its
  # architecture options is pointed at the GPU that was asked for.
  wherry_edit("${source}/cmake/kokkos_arch.cmake"
    "CHECK_CUDA_ARCH(AMPERE80  sm_80)" "CHECK_CUDA_ARCH(AMPERE80  sm_${architecture})")
  wherry_edit("${source}/bin/nvcc_wrapper"
    "default_arch=\"sm_35\"" "default_arch=\"sm_${architecture}\"")
  wherry_edit("${cuda}/Kokkos_Cuda_BlockSize_Deduction.hpp"
    "switch (compute_capability) {" "switch (compute_capability > 80 ? 80 : compute_capability) {")

  # Its package file spells out the toolkit's targets, in a way that current CMake rejects.
  wherry_edit("${source}/cmake/Modules/FindTPLCUDA.cmake" "KOKKOS_EXPORT_IMPORTED_TPL(CUDA::cudart)"
    "KOKKOS_APPEND_CONFIG_LINE(\"FIND_DEPENDENCY(CUDAToolkit)\")")
  wherry_edit("${source}/cmake/Modules/FindTPLCUDA.cmake"
    "KOKKOS_EXPORT_IMPORTED_TPL(CUDA::cuda_driver)" "")

  # Its half type clashes with the toolkit's; the float fallback takes over.
  wherry_edit("${cuda}/Kokkos_Cuda_Half.hpp" "#ifdef KOKKOS_ENABLE_CUDA\n#if !(" "#if 0\n#if !(")

  wherry_edit("${cuda}/Kokkos_CudaSpace.cpp"
    "cudaMemPrefetchAsync(ptr, bytes, space.cuda_device(),"
    "cudaMemPrefetchAsync(ptr, bytes, PREFETCH_TARGET(space.cuda_device()),")
  wherry_edit("${cuda}/Kokkos_CudaSpace.cpp" "#include <Kokkos_CudaSpace.hpp>"
    "#include <Kokkos_CudaSpace.hpp>
#if CUDART_VERSION >= 13000
#define PREFETCH_TARGET(device) (cudaMemLocation{cudaMemLocationTypeDevice, device}), 0
#else
#define PREFETCH_TARGET(device) device
#endif")

  # It applies the limit of a grid's first dimension to all three, so a multi-dimensional range
  # with a long second or third extent fails to launch. Its kernels stride over the grid.
  wherry_edit("${cuda}/Kokkos_Cuda_Parallel.hpp"
    "m_rp.space().impl_internal_space_instance()->m_maxBlock" "65535")

  # It counts a scan's iterations in an int.
  wherry_edit("${cuda}/Kokkos_Cuda_Parallel.hpp" "const int nwork " "const int64_t nwork ")

  # It counts the threads of a team reduction in 32 bits.
  wherry_edit("${cuda}/Kokkos_Cuda_Parallel.hpp"
    "= m_league_size * m_team_size;" "= int64_t(m_league_size) * m_team_size;")

  # It picks a team size without counting its own scratch, and then refuses that size.
  wherry_edit("${cuda}/Kokkos_Cuda_Parallel.hpp"
    "m_policy.team_scratch_size(0),\n                  m_policy.thread_scratch_size(0))"
    "m_policy.team_scratch_size(0) + 2 * sizeof(double), m_policy.thread_scratch_size(0) + sizeof(double))")

  # It fetches a scan's total on the null stream, which need not wait for the scan's own.
  wherry_edit("${cuda}/Kokkos_Cuda_Parallel.hpp" "DeepCopy<HostSpace, CudaSpace>(\n            &m_returnvalue,"
    "m_policy.space().fence(), DeepCopy<HostSpace, CudaSpace>(\n            &m_returnvalue,")

  # Large values leave room for less than a warp in a block, which then joins what no thread wrote.
  set(joins "${cuda}/Kokkos_Cuda_ReduceScan.hpp")
  wherry_edit("${joins}" "if (!(R & ((1 << (S + 1)) - 1))) {"
    "if ((1u << S) < blockDim.y && !(R & ((1 << (S + 1)) - 1))) {")
  wherry_edit("${joins}" "if (!DoScan && ValueTraits::StaticValueSize > 0)"
    "if (!DoScan && ValueTraits::StaticValueSize > 0 &&
      (ValueTraits::StaticValueSize <= 256 || blockDim.y >= 32))")

  # So does a team of less than a warp, when it joins the teams' results.
  wherry_edit("${joins}" "< int(gridDim.x))" "< int(gridDim.x < step_size ? gridDim.x : step_size))")

  # A lane reads its neighbour's partial result while that one writes it.
  wherry_edit("${joins}" "if (lane_id + delta < 32) {" "if (lane_id + delta < 32 && lane_id % (2 * delta) == 0) {")

  # All instances pass large functors through one buffer, with no lock.
  wherry_edit("${cuda}/Kokkos_Cuda_Instance.hpp" "static cudaEvent_t constantMemReusable;"
    "static cudaEvent_t constantMemReusable;\n  static std::mutex constantMemMutex;")
  wherry_edit("${cuda}/Kokkos_Cuda_Instance.hpp" "#include <vector>" "#include <mutex>\n#include <vector>")
  wherry_edit("${cuda}/Kokkos_Cuda_Instance.cpp" "cudaEvent_t CudaInternal::constantMemReusable "
    "std::mutex CudaInternal::constantMemMutex;\ncudaEvent_t CudaInternal::constantMemReusable ")
  wherry_edit("${cuda}/Kokkos_Cuda_KernelLaunch.hpp" "// Wait until the previous kernel that uses"
    "const std::lock_guard<std::mutex> turn(CudaInternal::constantMemMutex);
    // Wait until the previous kernel that uses")

  # It clears a new instance's flags on the null stream, so a kernel on its own may come first.
  wherry_edit("${cuda}/Kokkos_Cuda_Instance.cpp"
    "m_scratchFlagsCount * sizeScratchGrain));"
    "m_scratchFlagsCount * sizeScratchGrain));\n    CUDA_SAFE_CALL(cudaStreamSynchronize(nullptr));")
endfunction()
