# Sets `result` to one compute capability, such as 90: the user's, else the GPU's, else 90.
function(wherry_cuda_architecture result)
  set(wanted "${CMAKE_CUDA_ARCHITECTURES}")
  if(NOT wanted)
    set(wanted "$ENV{CUDAARCHS}")
  endif()

  if(NOT wanted OR wanted STREQUAL "native")
    execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
      OUTPUT_VARIABLE detected RESULT_VARIABLE failed ERROR_QUIET)
    set(wanted 90)
    if(NOT failed AND detected MATCHES "^([0-9]+)\\.([0-9])")
      set(wanted "${CMAKE_MATCH_1}${CMAKE_MATCH_2}")
    endif()
  endif()

  if(NOT wanted MATCHES "^(([0-9]+)[af]?)(-real|-virtual)?$" OR CMAKE_MATCH_2 LESS 70)
    message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES is \"${wanted}\", but Kokkos is built for one "
      "architecture. Name one from 70 up, as in -DCMAKE_CUDA_ARCHITECTURES=90, or \"native\".")
  endif()
  set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()
