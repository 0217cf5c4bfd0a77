# wherry_examine_nvcc(<host compiler> [<nvcc option>...])
#
# Examines the nvcc that Kokkos's wrapper will call. Sets wherry_nvcc_version, and wherry_nvcc_problem
# to why it cannot compile Wherry with that host compiler and those options, or to nothing.
function(wherry_examine_nvcc host)
  set(nvcc nvcc)
  set(is_wrapper false)
  if(CMAKE_CXX_COMPILER MATCHES "nvcc[^/]*$")  # CMake has then tested it with its host compiler
    set(is_wrapper true)
    set(nvcc "${CMAKE_CXX_COMPILER}")
  elseif(NOT "$ENV{CUDA_ROOT}" STREQUAL "")
    set(nvcc "$ENV{CUDA_ROOT}/bin/nvcc")
  endif()
  if(NOT "$ENV{NVCC_WRAPPER_DEFAULT_COMPILER}" STREQUAL "")
    set(host "$ENV{NVCC_WRAPPER_DEFAULT_COMPILER}")
  elseif(NOT host OR host MATCHES "nvcc[^/]*$")
    set(host "${CMAKE_CXX_COMPILER}")
  endif()

  execute_process(COMMAND "${nvcc}" --version OUTPUT_VARIABLE banner ERROR_QUIET)
  set(version "")
  if(banner MATCHES "release [0-9.]+, V([0-9.]+)")
    set(version ${CMAKE_MATCH_1})
  endif()

  set(problem "")
  set(need "Wherry's CUDA back end needs CUDA 12.0 or later")
  set(cure "Put such a toolkit's bin folder first on the PATH, and unset CUDA_ROOT if it names another.")
  if(NOT version)
    set(problem "${need}, but ${nvcc} cannot be run. ${cure}")
  elseif(version VERSION_LESS 12.0)
    set(problem "${need}, but ${nvcc} is ${version}. ${cure}")
  elseif(NOT is_wrapper AND NOT CMAKE_CXX_FLAGS MATCHES "-ccbin|-allow-unsupported-compiler")
    # The toolkit's own headers refuse a host compiler, so preprocessing nothing is enough.
    execute_process(COMMAND "${nvcc}" -ccbin "${host}" ${ARGN} -x cu -E /dev/null
      RESULT_VARIABLE failed OUTPUT_QUIET ERROR_VARIABLE complaint)
    if(failed)
      string(REPLACE "\n" "\n  " complaint "\n${complaint}")
      string(JOIN " " given "${host}" ${ARGN})
      string(CONCAT problem "nvcc ${version} does not work with ${given}. Use a toolkit that does, or in a "
        "new build folder name a compiler that this one supports, as in CXX=g++-12. It said:${complaint}")
    endif()
  endif()
  set(wherry_nvcc_version "${version}" PARENT_SCOPE)
  set(wherry_nvcc_problem "${problem}" PARENT_SCOPE)
endfunction()

# Kokkos's wrapper heeds CUDA_ROOT and CMake does not, which would link another toolkit's runtime.
if(NOT "$ENV{CUDA_ROOT}" STREQUAL "" AND NOT DEFINED CUDAToolkit_ROOT AND NOT DEFINED ENV{CUDAToolkit_ROOT})
  set(CUDAToolkit_ROOT "$ENV{CUDA_ROOT}")
endif()
