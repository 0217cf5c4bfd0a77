wherry_add_library(wherry wherry)

target_sources(wherry PRIVATE
  src/memory/checks/checks.cpp
  src/memory/checks/kernel_calls.cpp
  src/memory/checks/unwritten.cpp
  src/memory/checks/watch.cpp
  src/memory/prefetch.cpp
  src/memory/resident.cpp
  src/placement/probes.cpp
  src/soa/broadcast.cpp
  src/soa/deep_copy.cpp
  src/space/profiler.cpp
  src/space/runtime.cpp)

# These include no Kokkos. Kept apart from it, they skip nvcc, which takes three times as long.
add_library(wherry_plain OBJECT
  src/diagnostics/environment.cpp
  src/diagnostics/explanation_text.cpp
  src/diagnostics/final_report.cpp
  src/diagnostics/label.cpp
  src/diagnostics/ledger.cpp
  src/diagnostics/mismatch.cpp
  src/diagnostics/quoting.cpp
  src/diagnostics/report_json.cpp
  src/diagnostics/report_text.cpp
  src/diagnostics/summary.cpp
  src/diagnostics/text.cpp
  src/launch/launch.cpp
  src/launch/placement.cpp
  src/launch/policy_checks.cpp
  src/memory/aliasing.cpp
  src/memory/binding.cpp
  src/memory/buffer.cpp
  src/memory/complaints.cpp
  src/memory/copy.cpp
  src/memory/direct_results.cpp
  src/memory/discovery.cpp
  src/memory/dual_source.cpp
  src/memory/geometry.cpp
  src/memory/guard.cpp
  src/memory/host_code.cpp
  src/memory/last_use.cpp
  src/memory/lease.cpp
  src/memory/lending.cpp
  src/memory/operands.cpp
  src/memory/overlap.cpp
  src/memory/pipeline.cpp
  src/memory/pool.cpp
  src/memory/recorded_copy.cpp
  src/memory/results.cpp
  src/memory/snapshot.cpp
  src/memory/source.cpp
  src/memory/source_blocks.cpp
  src/memory/staging.cpp
  src/memory/stream.cpp
  src/memory/stream_slots.cpp
  src/memory/tracking/array_source.cpp
  src/memory/tracking/box.cpp
  src/memory/tracking/breaches.cpp
  src/memory/tracking/claims.cpp
  src/memory/tracking/eviction.cpp
  src/memory/tracking/eviction_line.cpp
  src/memory/tracking/graphs.cpp
  src/memory/tracking/grid.cpp
  src/memory/tracking/packed_parts.cpp
  src/memory/tracking/region_index.cpp
  src/memory/tracking/residents.cpp
  src/memory/tracking/storage.cpp
  src/memory/tracking/transfers.cpp
  src/memory/tracking/unclaimed.cpp
  src/memory/tracking/usage.cpp
  src/memory/tracking/validity.cpp
  src/memory/tracking/writer.cpp
  src/memory/transfer_ring.cpp
  src/memory/whereabouts.cpp
  src/placement/decision.cpp
  src/placement/explanation.cpp
  src/placement/forecast.cpp
  src/placement/history.cpp
  src/placement/machine.cpp
  src/placement/needs.cpp
  src/placement/placement.cpp
  src/placement/review.cpp
  src/placement/stopwatch.cpp
  src/placement/tolls.cpp
  src/soa/map_call.cpp
  src/soa/packets.cpp
  src/soa/tiles.cpp
  src/space/backend.cpp
  src/space/host_memory.cpp
  src/space/kernel_scope.cpp
  src/space/space.cpp)
target_sources(wherry PRIVATE $<TARGET_OBJECTS:wherry_plain>)
target_include_directories(wherry_plain PRIVATE include "${CMAKE_CURRENT_BINARY_DIR}/include" src)

configure_file(include/wherry/config.hpp.in include/wherry/config.hpp @ONLY)
target_include_directories(wherry
  PUBLIC
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
    $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>
  PRIVATE src)
install(DIRECTORY include/ "${CMAKE_CURRENT_BINARY_DIR}/include/" TYPE INCLUDE
  FILES_MATCHING PATTERN "*.hpp")

find_package(Threads REQUIRED)
target_link_libraries(wherry PUBLIC Kokkos::kokkos PRIVATE ${CMAKE_THREAD_LIBS_INIT})
if(WHERRY_CHECK_BOUNDS)
  target_compile_definitions(wherry PUBLIC WHERRY_CHECK_BOUNDS=1)
endif()
# Calls within the library would feel an indirection in each launch.
target_link_options(wherry PRIVATE LINKER:-Bsymbolic-functions)
if(NOT PROJECT_IS_TOP_LEVEL)
  # As when they are installed, a parent project's warning flags do not apply to the headers.
  set_target_properties(wherry PROPERTIES
    INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:$<TARGET_PROPERTY:wherry,INTERFACE_INCLUDE_DIRECTORIES>>")
endif()
wherry_set_library_options(wherry)
wherry_set_library_options(wherry_plain)

if(wherry_has_sparse)
  add_subdirectory(src/sparse)
endif()
if(wherry_has_mpi)
  add_subdirectory(src/mpi)
endif()
