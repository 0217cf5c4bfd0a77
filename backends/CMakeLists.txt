# Every space that Kokkos has is compiled, since its Views and instances can turn up in any call.
# WHERRY_BACKEND decides which of them wherry::Space offers.

target_include_directories(wherry PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_sources(wherry PRIVATE
  emulated/emulated_backend.cpp serial/host_backend.cpp serial/host_copy.cpp)
target_include_directories(wherry_plain PRIVATE "${CMAKE_CURRENT_SOURCE_DIR}")
target_sources(wherry_plain PRIVATE serial/tiling.cpp)

if(wherry_kokkos_has_openmp)
  target_sources(wherry PRIVATE openmp/host_threads.cpp)
else()
  target_sources(wherry PRIVATE serial/host_threads.cpp)
endif()

if(wherry_kokkos_has_cuda)
  target_sources(wherry PRIVATE cuda/cuda_backend.cpp cuda/cuda_graph.cpp cuda/devices.cpp
    cuda/strided_kernel.cpp cuda/workspace.cpp)
  find_package(CUDAToolkit QUIET)
  set(wherry_cuda_library_dir "${CUDAToolkit_LIBRARY_DIR}" PARENT_SCOPE)
else()
  target_sources(wherry_plain PRIVATE serial/no_devices.cpp)
endif()
if(wherry_uses_nvcc)
  # std::tuple in device code needs it.
  target_compile_options(wherry PUBLIC $<$<COMPILE_LANGUAGE:CXX>:--expt-relaxed-constexpr>)
endif()

foreach(space serial openmp cuda)
  if(wherry_kokkos_has_${space})
    target_include_directories(wherry PUBLIC
      $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${space}/include>)
    install(DIRECTORY ${space}/include/ TYPE INCLUDE)
  endif()
endforeach()
