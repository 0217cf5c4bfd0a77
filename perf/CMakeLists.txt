find_package(benchmark REQUIRED)
include("${PROJECT_SOURCE_DIR}/cmake/RenamedExamples.cmake")

add_executable(wherry_perf main.cpp automatic.cpp copy_at_limit.cpp graphs.cpp host_layouts.cpp
  host_map.cpp kernel_lambdas.cpp kernels.cpp launch_cost.cpp live_arrays.cpp molecular_dynamics.cpp renamed.cpp
  resident_columns.cpp tiles.cpp)
if(wherry_backend STREQUAL "cuda")
  target_sources(wherry_perf PRIVATE device_patterns.cpp map.cpp map_reduce.cpp tracking.cpp transfer.cpp)
endif()
target_link_libraries(wherry_perf PRIVATE wherry::wherry benchmark::benchmark renamed_examples)
target_include_directories(wherry_perf PRIVATE "${PROJECT_SOURCE_DIR}/core/src")
# Otherwise two identical loops differ by 10% when one happens to straddle a cache line.
target_compile_options(wherry_perf PRIVATE -falign-loops=64)
if(NOT wherry_kokkos_has_openmp)
  target_compile_options(wherry_perf PRIVATE -fopenmp-simd)
endif()
wherry_enable_warnings(wherry_perf)

# twins/measure.py times the commands that build these, and counts the instructions that they run.
function(wherry_add_twin program variant)
  add_executable(twin_${program}_${variant} EXCLUDE_FROM_ALL twins/${program}.cpp)
  target_compile_definitions(twin_${program}_${variant} PRIVATE ${ARGN})
  target_link_libraries(twin_${program}_${variant} PRIVATE wherry::wherry renamed_examples)
endfunction()
foreach(program heat md stencil)
  wherry_add_twin(${program} kokkos)
  wherry_add_twin(${program} renamed RENAMED)
  wherry_add_twin(${program} single_space RENAMED WHERRY_SINGLE_SPACE)
endforeach()
wherry_add_twin(stencil accessors RENAMED ACCESSORS)

if(wherry_has_sparse)
  add_subdirectory(sparse)
endif()
if(wherry_has_sparse AND wherry_has_mpi)
  add_subdirectory(mpi)
endif()
