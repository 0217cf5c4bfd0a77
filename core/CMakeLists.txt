wherry_add_library(wherry wherry)

wherry_add_sources(wherry src/device kokkos_memory.cpp profiler.cpp runtime.cpp)
wherry_add_sources(wherry src/tracking/access prefetch.cpp resident.cpp)
wherry_add_sources(wherry src/checks access_checker.cpp checks.cpp kernel_calls.cpp unwritten.cpp)
wherry_add_sources(wherry src/launch graph/graph.cpp host_loops.cpp probes.cpp)
wherry_add_sources(wherry src/soa broadcast.cpp deep_copy.cpp)
wherry_add_sources(wherry src/kokkos fill.cpp indexing.cpp pinning.cpp views.cpp)

# These include no Kokkos. Kept apart from it, they skip nvcc, which takes three times as long.
add_library(wherry_plain OBJECT)
wherry_add_sources(wherry_plain src/base json.cpp quoting.cpp settings.cpp text.cpp)
wherry_add_sources(wherry_plain src/device backend.cpp host_memory.cpp)
wherry_add_sources(wherry_plain src/transfer buffer.cpp chunked_transfer.cpp copy.cpp geometry.cpp
  last_use.cpp ledger.cpp overlap.cpp pipeline.cpp pool.cpp transfer_ring.cpp)
wherry_add_sources(wherry_plain src/tracking claims.cpp eviction.cpp lease.cpp loan.cpp location.cpp
  lru_list.cpp memory_wait.cpp packed_parts.cpp replicas.cpp)
wherry_add_sources(wherry_plain src/tracking/access guard.cpp snapshot.cpp)
wherry_add_sources(wherry_plain src/tracking/sources array_source.cpp demand_text.cpp
  dual_source.cpp recorded_views.cpp region_index.cpp residents.cpp)
wherry_add_sources(wherry_plain src/tracking/validity box.cpp grid.cpp validity.cpp)
wherry_add_sources(wherry_plain src/checks direct_writes.cpp)
wherry_add_sources(wherry_plain src/binding aliasing.cpp binding.cpp messages.cpp raw_data.cpp
  staging.cpp warnings.cpp)
wherry_add_sources(wherry_plain src/placement data_needs.cpp decision.cpp explanation.cpp
  forecast.cpp machine.cpp review.cpp stopwatch.cpp transfer_costs.cpp unfollowed.cpp)
wherry_add_sources(wherry_plain src/launch component.cpp policy_checks.cpp)
wherry_add_sources(wherry_plain src/launch/graph dependencies.cpp recorded_call.cpp replays.cpp
  segment.cpp)
wherry_add_sources(wherry_plain src/soa buffered_tiles.cpp map_call.cpp packets.cpp tiles.cpp)
wherry_add_sources(wherry_plain src/kokkos copies.cpp)
wherry_add_sources(wherry_plain src/report final_report.cpp report_json.cpp report_text.cpp
  summary.cpp)

# Every launch passes through these. As one unit their calls are inlined, which saves it a tenth.
add_library(wherry_launch_path OBJECT)
wherry_add_sources(wherry_launch_path src/device host_code.cpp kernel_scope.cpp space.cpp)
wherry_add_sources(wherry_launch_path src/tracking in_place.cpp storage.cpp)
wherry_add_sources(wherry_launch_path src/tracking/sources source.cpp view_allocation.cpp)
wherry_add_sources(wherry_launch_path src/tracking/validity writer.cpp)
wherry_add_sources(wherry_launch_path src/binding in_place_binding.cpp selection.cpp slot_list.cpp)
wherry_add_sources(wherry_launch_path src/placement history.cpp placement.cpp)
wherry_add_sources(wherry_launch_path src/launch launch.cpp locks.cpp placement.cpp)
set_target_properties(wherry_launch_path PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

foreach(part wherry_plain wherry_launch_path)
  target_sources(wherry PRIVATE $<TARGET_OBJECTS:${part}>)
  wherry_use_core_headers(${part})
  wherry_set_library_options(${part})
endforeach()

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
if(WHERRY_SINGLE_SPACE)
  target_compile_definitions(wherry INTERFACE WHERRY_SINGLE_SPACE=1)
endif()
# Calls within the library would feel an indirection in each launch.
target_link_options(wherry PRIVATE LINKER:-Bsymbolic-functions)
if(NOT PROJECT_IS_TOP_LEVEL)
  # As when they are installed, a parent project's warning flags do not apply to the headers.
  set_target_properties(wherry PROPERTIES
    INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "$<BUILD_INTERFACE:$<TARGET_PROPERTY:wherry,INTERFACE_INCLUDE_DIRECTORIES>>")
endif()
wherry_set_library_options(wherry)
