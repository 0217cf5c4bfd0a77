# The edits that Kokkos 3.4.01 and its Kernels need for current compilers, CUDA releases and GPUs.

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
endfunction()
