# Settles which optional parts are built. Sets each of these to true or false:
#   wherry_has_sparse, wherry_has_cudss, wherry_has_mpi, wherry_has_cli
#   wherry_has_kokkos_kernels, with wherry_kokkos_kernels_target

# Sets `result` from an option that is ON, OFF or AUTO, and from whether its need was found.
function(wherry_settle result option part found need cure)
  string(TOUPPER "${${option}}" choice)
  set(${result} false PARENT_SCOPE)
  if(NOT choice)
    return()
  elseif(found)
    set(${result} true PARENT_SCOPE)
  elseif(choice STREQUAL "AUTO")
    message(STATUS "Wherry: leaving out ${part}, since ${need} was not found")
  else()
    message(FATAL_ERROR "${option} is on, but ${need} was not found. ${cure}")
  endif()
endfunction()

if(WHERRY_SPARSE)
  list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
  find_package(WherryKLU QUIET)
  list(POP_FRONT CMAKE_MODULE_PATH)
endif()
wherry_settle(wherry_has_sparse WHERRY_SPARSE wherry::sparse "${WherryKLU_FOUND}" "SuiteSparse's KLU"
  "Install it (libsuitesparse-dev on Debian), or add its prefix to CMAKE_PREFIX_PATH.")

set(wherry_has_kokkos_kernels false)
if(wherry_has_sparse AND WHERRY_ITERATIVE)
  if(wherry_kokkos_is_embedded)
    wherry_build_embedded_kernels("${wherry_kokkos_prefix}" wherry_kernels_prefix)
    # Only its templates are used, so nothing of it has to be linked or installed.
    add_library(wherry_embedded_kernels INTERFACE IMPORTED GLOBAL)
    target_include_directories(wherry_embedded_kernels INTERFACE "${wherry_kernels_prefix}/include")
    set(wherry_kokkos_kernels_target $<BUILD_INTERFACE:wherry_embedded_kernels>)
  else()
    if(NOT TARGET Kokkos::kokkoskernels AND NOT TARGET KokkosKernels::all_libs)
      find_package(KokkosKernels CONFIG QUIET HINTS "${Kokkos_DIR}/..")
    endif()
    foreach(target KokkosKernels::all_libs Kokkos::kokkoskernels)  # the first is Trilinos's name
      if(TARGET ${target})
        set(wherry_kokkos_kernels_target ${target})
      endif()
    endforeach()
  endif()
  wherry_settle(wherry_has_kokkos_kernels WHERRY_ITERATIVE "the iterative methods"
    "${wherry_kokkos_kernels_target}" "Kokkos Kernels"
    "Add the prefix of one that was built with the supplied Kokkos to CMAKE_PREFIX_PATH.")
endif()

set(wherry_has_cudss false)
string(TOUPPER "${WHERRY_CUDSS}" wherry_cudss_choice)
if(WHERRY_CUDSS AND wherry_kokkos_has_cuda AND wherry_has_kokkos_kernels)
  list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
  find_package(WherryCudss 0.7 QUIET)
  list(POP_FRONT CMAKE_MODULE_PATH)
  wherry_settle(wherry_has_cudss WHERRY_CUDSS "the direct method for large systems on a GPU"
    "${WherryCudss_FOUND}" "cuDSS 0.7 or later" "Name its prefix with -Dcudss_ROOT. It needs the toolkit's cuBLAS.")
elseif(WHERRY_CUDSS AND NOT wherry_cudss_choice STREQUAL "AUTO")
  message(FATAL_ERROR "WHERRY_CUDSS is on, but needs the cuda back end, and wherry::sparse with its iterative methods.")
endif()

if(WHERRY_MPI)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
endif()
wherry_settle(wherry_has_mpi WHERRY_MPI wherry::mpi "${MPI_CXX_FOUND}" "MPI 3"
  "Install it (libopenmpi-dev on Debian), or put its mpicxx on the PATH.")

if(WHERRY_CLI)
  find_package(CLI11 2 CONFIG QUIET)
endif()
wherry_settle(wherry_has_cli WHERRY_CLI "the program wherry" "${CLI11_FOUND}" "CLI11 2"
  "Install it (libcli11-dev on Debian), or add its prefix to CMAKE_PREFIX_PATH.")
