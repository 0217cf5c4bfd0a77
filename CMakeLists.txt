cmake_minimum_required(VERSION 3.22)
project(wherry VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Runs one Kokkos functor on Serial, OpenMP or CUDA, wherever its data lives")

set(WHERRY_BACKEND "" CACHE STRING
  "serial, openmp or cuda; empty for the best that a supplied Kokkos has, else openmp")
set_property(CACHE WHERRY_BACKEND PROPERTY STRINGS "" serial openmp cuda)
option(WHERRY_EMBEDDED_KOKKOS "Use the embedded Kokkos even where another can be found" OFF)
set(WHERRY_SPARSE AUTO CACHE STRING
  "Build wherry::sparse: ON, OFF, or AUTO for wherever SuiteSparse's KLU is found")
set_property(CACHE WHERRY_SPARSE PROPERTY STRINGS AUTO ON OFF)
set(WHERRY_ITERATIVE AUTO CACHE STRING
  "Give wherry::sparse its iterative methods: ON, OFF, or AUTO for wherever there is a Kokkos Kernels")
set_property(CACHE WHERRY_ITERATIVE PROPERTY STRINGS AUTO ON OFF)
set(WHERRY_CLI AUTO CACHE STRING
  "Build the program wherry: ON, OFF, or AUTO for wherever CLI11 and wherry::sparse are there")
set_property(CACHE WHERRY_CLI PROPERTY STRINGS AUTO ON OFF)
option(WHERRY_BUILD_TESTS "Build the tests (needs GoogleTest)" OFF)
option(WHERRY_BUILD_EXAMPLES "Build the examples and the demo" OFF)
option(WHERRY_BUILD_PERF "Build the benchmarks (needs Google Benchmark)" OFF)
option(WHERRY_CHECK_BOUNDS "Check every index of every accessor, on every space" OFF)
option(WHERRY_WERROR "Make warnings in Wherry's own targets errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)

include(GNUInstallDirs)
include(cmake/Kokkos.cmake)
include(cmake/Ptx.cmake)
include(cmake/Sparse.cmake)
include(cmake/Cli.cmake)
include(cmake/Warnings.cmake)

add_subdirectory(core)
add_subdirectory(backends)
if(wherry_has_cli)
  add_subdirectory(cli)
endif()
include(cmake/Install.cmake)

if(WHERRY_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(WHERRY_BUILD_EXAMPLES OR WHERRY_BUILD_TESTS)
  add_subdirectory(examples)
endif()
if(WHERRY_BUILD_PERF)
  add_subdirectory(perf)
endif()
