find_package(GTest REQUIRED)
find_package(Python3 3.9 REQUIRED COMPONENTS Interpreter)
include(mpi/AddTest.cmake)
include("${PROJECT_SOURCE_DIR}/cmake/RenamedExamples.cmake")

add_library(test_support OBJECT support/main.cpp)
target_include_directories(test_support PUBLIC . "${PROJECT_SOURCE_DIR}/core/src")
target_compile_definitions(test_support PUBLIC "WHERRY_TEST_BACKEND=\"${wherry_backend}\"")
target_link_libraries(test_support PUBLIC wherry::wherry GTest::gtest)

# Parsing and instantiating Kokkos and GoogleTest is most of the time of each file, so a program's
# files are compiled as one, unless there are cores to spare. Their names must therefore not clash.
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
set(few_cores ON)
if(cores GREATER 4)
  set(few_cores OFF)
endif()
option(WHERRY_UNITY_TESTS "Compile the tests and most of the library several files at a time" ${few_cores})

# A file whose names clash can be left out with the source property SKIP_UNITY_BUILD_INCLUSION.
foreach(part wherry_plain wherry_sparse_plain wherry_mpi_plain wherry_cli_plain)
  if(WHERRY_UNITY_TESTS AND TARGET ${part})
    set_target_properties(${part} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  endif()
endforeach()

function(wherry_add_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_support)
  wherry_enable_warnings(${name})
  if(WHERRY_UNITY_TESTS AND ARGC GREATER 2)
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 20)
  endif()
endfunction()

wherry_add_test_program(wherry_tests
  diagnostics/mismatch_test.cpp
  launch/extremes_test.cpp
  launch/flat_box_test.cpp
  launch/placement_test.cpp
  launch/policies_test.cpp
  launch/reduce_test.cpp
  launch/result_types_test.cpp
  launch/scan_test.cpp
  launch/with_views_test.cpp
  memory/accessor_test.cpp
  memory/aliasing_test.cpp
  memory/geometry_test.cpp
  memory/layout_test.cpp
  memory/sources_test.cpp
  memory/transfer_test.cpp
  space/space_test.cpp)

wherry_add_test_program(tracking_tests
  diagnostics/checks_test.cpp
  diagnostics/report_test.cpp
  diagnostics/unwritten_test.cpp
  memory/array_test.cpp
  memory/eviction_test.cpp
  memory/guard_test.cpp
  memory/invariants_test.cpp
  memory/model_test.cpp
  memory/pool_test.cpp
  memory/region_index_test.cpp
  memory/resident_test.cpp
  memory/resize_test.cpp
  memory/subview_test.cpp
  memory/validity_test.cpp)
wherry_add_test_program(tuple_tests
  memory/reversed_test.cpp
  soa/broadcast_test.cpp
  soa/deep_copy_test.cpp
  soa/map_reduce_test.cpp
  soa/map_test.cpp
  soa/packets_test.cpp
  soa/soa_test.cpp
  soa/transpose_test.cpp
  soa/viewed_test.cpp)
wherry_add_test_program(placement_tests
  placement/automatic_test.cpp
  placement/decision_test.cpp)
wherry_add_test_program(thread_tests
  launch/in_place_test.cpp
  launch/threads_test.cpp
  memory/borrowed_threads_test.cpp
  memory/memory_wait_test.cpp
  memory/tracked_threads_test.cpp
  placement/threads_test.cpp
  soa/stream_test.cpp)
wherry_add_test_program(graph_tests graph/dependencies_test.cpp graph/graph_test.cpp
  graph/renamed_test.cpp launch/array_results_test.cpp launch/scan_order_test.cpp)
wherry_add_test_program(both_ways_tests kokkos/both_ways_test.cpp)
wherry_add_test_program(porting_tests diagnostics/porting_test.cpp kokkos/moves_test.cpp
  launch/box_reduce_test.cpp)
target_link_libraries(porting_tests PRIVATE renamed_examples)
wherry_add_test_program(single_space_tests kokkos/single_space_test.cpp)
target_compile_definitions(single_space_tests PRIVATE WHERRY_SINGLE_SPACE)
wherry_add_test_program(reference_tests reference/core_test.cpp reference/kokkos_test.cpp
  reference/maps_test.cpp)

if(wherry_backend STREQUAL "cuda")
  target_sources(wherry_tests PRIVATE cuda/limits_test.cpp cuda/ordering_test.cpp)
  target_sources(tracking_tests PRIVATE cuda/application_state_test.cpp cuda/streams_test.cpp)
  target_sources(placement_tests PRIVATE cuda/automatic_test.cpp)
  target_sources(graph_tests PRIVATE cuda/graph_test.cpp)
  wherry_add_test_program(per_thread_tests cuda/per_thread_test.cpp)
  target_compile_options(per_thread_tests PRIVATE "SHELL:--default-stream per-thread")
  add_test(NAME per_thread_stream COMMAND per_thread_tests)
  # Once a second stream has used an Array, a process's launches on Arrays never take the short path.
  add_test(NAME tracking.one_stream COMMAND tracking_tests --gtest_filter=*/cuda-Model.RandomCallsAgree*)
  add_test(NAME graphs.one_stream COMMAND graph_tests --gtest_filter=*/cuda)
  add_test(NAME threads.one_stream COMMAND thread_tests --gtest_filter=InPlace.*:TrackedThreads.*)
  add_test(NAME streamed.one_stream COMMAND thread_tests --gtest_filter=Streamed.Arrays*)
endif()

# Few processes, not one for each test: starting a CUDA context for each would take minutes.
add_test(NAME core COMMAND wherry_tests --gtest_filter=-Huge*)
add_test(NAME core.huge COMMAND wherry_tests --gtest_filter=Huge*)
set_tests_properties(core.huge PROPERTIES RUN_SERIAL ON)  # it fills the GPU on purpose
add_test(NAME tracking COMMAND tracking_tests)
add_test(NAME tuples COMMAND tuple_tests)
add_test(NAME placement COMMAND placement_tests)
add_test(NAME threads COMMAND thread_tests)
add_test(NAME graphs COMMAND graph_tests)
add_test(NAME kokkos.both_ways COMMAND both_ways_tests)
add_test(NAME kokkos.porting COMMAND porting_tests)
add_test(NAME kokkos.single_space COMMAND single_space_tests)
add_test(NAME reference COMMAND reference_tests)

add_subdirectory(compile_fail)
add_subdirectory(consumer)
add_subdirectory(configure)  # which uses its prefix
add_subdirectory(faults)
add_subdirectory(process)
add_subdirectory(public)
if(wherry_has_sparse)
  add_subdirectory(sparse)
endif()
if(wherry_has_mpi)
  add_subdirectory(mpi)
endif()
if(wherry_has_cli)
  add_subdirectory(cli)
endif()

if(WHERRY_PYTHON)
  add_test(NAME python COMMAND "${CMAKE_COMMAND}" -E env --unset=OMP_PROC_BIND --unset=OMP_PLACES
    "PYTHONPATH=${PROJECT_BINARY_DIR}/python" "${wherry_python}" -m pytest -q "${CMAKE_CURRENT_SOURCE_DIR}/python")
endif()

if(wherry_backend STREQUAL "cuda")
  add_test(NAME ptx COMMAND "${CMAKE_COMMAND}" "-DPTX=$<TARGET_PROPERTY:addsub,WHERRY_PTX>"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/soa/check_ptx.cmake")
  set_tests_properties(ptx PROPERTIES LABELS no_gpu)
endif()

add_test(NAME docs COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/docs.py")
add_test(NAME layers COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/layers.py")
add_test(NAME spack.version COMMAND "${CMAKE_COMMAND}" -E cat
  "${PROJECT_SOURCE_DIR}/spack/spack_repo/wherry/packages/wherry/package.py")
set_tests_properties(spack.version PROPERTIES PASS_REGULAR_EXPRESSION "version\\(\"${PROJECT_VERSION}\"\\)")
