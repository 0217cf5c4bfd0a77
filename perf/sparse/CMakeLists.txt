find_package(OpenMP REQUIRED COMPONENTS CXX)

add_library(sparse_peers STATIC answers.cpp klu_peers.cpp workload.cpp)
target_link_libraries(sparse_peers PRIVATE WherryKLU::KLU OpenMP::OpenMP_CXX)
# The reader's header needs no Kokkos, whose flags would send these files through nvcc.
target_include_directories(sparse_peers PRIVATE ../../components/sparse/include)
wherry_use_core_headers(sparse_peers)
target_link_libraries(sparse_peers INTERFACE wherry::sparse)
target_compile_features(sparse_peers PRIVATE cxx_std_17)
wherry_enable_warnings(sparse_peers)

if(wherry_has_cudss)
  target_sources(sparse_peers PRIVATE cudss_peer.cpp)
  target_link_libraries(sparse_peers PRIVATE WherryCudss::Cudss CUDA::cudart)
endif()

add_executable(sparse_perf ../main.cpp batches.cpp reading.cpp threads.cpp)
target_link_libraries(sparse_perf PRIVATE sparse_peers wherry::sparse benchmark::benchmark)
wherry_enable_warnings(sparse_perf)
if(wherry_has_kokkos_kernels)
  target_sources(sparse_perf PRIVATE large.cpp)
  wherry_use_core_headers(sparse_perf)
  target_sources(sparse_peers PRIVATE cupy_peer.cpp meshes.cpp)
  # Not a definition, whose quotes Kokkos's compiler launcher would strip.
  file(CONFIGURE OUTPUT cupy_script.hpp CONTENT [[
#pragma once
inline constexpr const char* cupy_script = "@CMAKE_CURRENT_SOURCE_DIR@/cupy_peer.py";
]] @ONLY)
  target_include_directories(sparse_peers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
endif()
