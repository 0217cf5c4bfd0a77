find_package(benchmark REQUIRED)

add_executable(wherry_perf main.cpp automatic.cpp copy_at_limit.cpp host_map.cpp kernel_lambdas.cpp
  kernels.cpp launch_cost.cpp live_arrays.cpp molecular_dynamics.cpp resident_columns.cpp tiles.cpp)
if(wherry_backend STREQUAL "cuda")
  target_sources(wherry_perf PRIVATE map.cpp map_reduce.cpp tracking.cpp transfer.cpp)
endif()
target_link_libraries(wherry_perf PRIVATE wherry::wherry benchmark::benchmark)
target_include_directories(wherry_perf PRIVATE "${PROJECT_SOURCE_DIR}/core/src")
# Otherwise two identical loops differ by 10% when one happens to straddle a cache line.
target_compile_options(wherry_perf PRIVATE -falign-loops=64)
if(NOT wherry_kokkos_has_openmp)
  target_compile_options(wherry_perf PRIVATE -fopenmp-simd)
endif()
wherry_enable_warnings(wherry_perf)

# compile_time/measure.py times the commands that build these two.
add_executable(twin_kokkos compile_time/twin_kokkos.cpp)
target_link_libraries(twin_kokkos PRIVATE Kokkos::kokkos)
add_executable(twin_wherry compile_time/twin_wherry.cpp)
target_link_libraries(twin_wherry PRIVATE wherry::wherry)

if(wherry_has_sparse)
  add_subdirectory(sparse)
endif()
if(wherry_has_sparse AND wherry_has_mpi)
  add_subdirectory(mpi)
endif()
