find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(sparse_peers STATIC answers.cpp klu_peers.cpp workload.cpp)
target_link_libraries(sparse_peers PRIVATE WherryKLU::KLU OpenMP::OpenMP_CXX)
# The reader's header needs no Kokkos, whose flags would send these files through nvcc.
target_include_directories(sparse_peers PRIVATE ../../components/sparse/include)
wherry_use_core_headers(sparse_peers)
target_link_libraries(sparse_peers INTERFACE wherry::sparse)
target_compile_features(sparse_peers PRIVATE cxx_std_17)
wherry_enable_warnings(sparse_peers)

if(wherry_backend STREQUAL "cuda")
  find_package(CUDAToolkit QUIET)
  find_path(WHERRY_CUDSS_INCLUDE_DIR cudss.h)
  find_library(WHERRY_CUDSS_LIBRARY cudss)
  if(CUDAToolkit_FOUND AND WHERRY_CUDSS_INCLUDE_DIR AND WHERRY_CUDSS_LIBRARY)
    target_sources(sparse_peers PRIVATE cudss_peer.cpp)
    target_include_directories(sparse_peers SYSTEM PRIVATE "${WHERRY_CUDSS_INCLUDE_DIR}")
    target_link_libraries(sparse_peers PRIVATE "${WHERRY_CUDSS_LIBRARY}" CUDA::cudart)
    target_link_options(sparse_peers INTERFACE -Wl,--allow-shlib-undefined)  # cuBLAS
    target_compile_definitions(sparse_peers INTERFACE WHERRY_HAS_CUDSS)
  else()
    message(STATUS "Wherry: cuDSS was not found, so KLU is the sparse benchmarks' only peer")
  endif()
endif()

add_executable(sparse_perf ../main.cpp batches.cpp reading.cpp threads.cpp)
target_link_libraries(sparse_perf PRIVATE sparse_peers wherry::sparse benchmark::benchmark)
wherry_enable_warnings(sparse_perf)
if(wherry_has_kokkos_kernels)
  target_sources(sparse_perf PRIVATE large.cpp)
  target_sources(sparse_peers PRIVATE cupy_peer.cpp)
  # Not a definition, whose quotes Kokkos's compiler launcher would strip.
  file(CONFIGURE OUTPUT cupy_script.hpp CONTENT [[
#pragma once
inline constexpr const char* cupy_script = "@CMAKE_CURRENT_SOURCE_DIR@/cupy_peer.py";
]] @ONLY)
  target_include_directories(sparse_peers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endif()
