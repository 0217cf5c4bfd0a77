# Settles whether wherry::sparse is built, and whether with the iterative methods. Sets:
#   wherry_has_sparse            true or false
#   wherry_has_kokkos_kernels    true or false, with wherry_kokkos_kernels_target

string(TOUPPER "${WHERRY_SPARSE}" wherry_sparse_choice)
set(wherry_has_sparse false)
if(WHERRY_SPARSE)
  list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
  find_package(WherryKLU QUIET)
  list(POP_FRONT CMAKE_MODULE_PATH)
  if(WherryKLU_FOUND)
    set(wherry_has_sparse true)
  elseif(wherry_sparse_choice STREQUAL "AUTO")
    message(STATUS "Wherry: no SuiteSparse was found, so wherry::sparse is left out")
  else()
    message(FATAL_ERROR "WHERRY_SPARSE is on, but SuiteSparse's KLU was not found. Install it "
      "(libsuitesparse-dev on Debian), or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
endif()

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
  string(TOUPPER "${WHERRY_ITERATIVE}" wherry_iterative_choice)
  if(wherry_kokkos_kernels_target)
    set(wherry_has_kokkos_kernels true)
  elseif(wherry_iterative_choice STREQUAL "AUTO")
    message(STATUS "Wherry: no Kokkos Kernels was found, so the iterative methods are left out")
  else()
    message(FATAL_ERROR "WHERRY_ITERATIVE is on, but no Kokkos Kernels was found. Add the prefix of "
      "one that was built with the supplied Kokkos to CMAKE_PREFIX_PATH.")
  endif()
endif()
