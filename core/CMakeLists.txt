wherry_add_library(wherry wherry)

wherry_add_sources(wherry src/device profiler.cpp runtime.cpp)
wherry_add_sources(wherry src/tracking/access prefetch.cpp resident.cpp)
wherry_add_sources(wherry src/checks checks.cpp kernel_calls.cpp unwritten.cpp watch.cpp)
wherry_add_sources(wherry src/launch probes.cpp)
wherry_add_sources(wherry src/soa broadcast.cpp deep_copy.cpp)

# These include no Kokkos. Kept apart from it, they skip nvcc, which takes three times as long.
add_library(wherry_plain OBJECT)
wherry_add_sources(wherry_plain src/base json.cpp label.cpp quoting.cpp settings.cpp text.cpp)
wherry_add_sources(wherry_plain src/device backend.cpp host_code.cpp host_memory.cpp
  kernel_scope.cpp space.cpp)
wherry_add_sources(wherry_plain src/transfer buffer.cpp copy.cpp geometry.cpp last_use.cpp
  ledger.cpp overlap.cpp pipeline.cpp pool.cpp recorded_copy.cpp stream.cpp transfer_ring.cpp)
wherry_add_sources(wherry_plain src/tracking claims.cpp eviction.cpp eviction_line.cpp in_place.cpp
  lease.cpp loan.cpp packed_parts.cpp replicas.cpp storage.cpp usage.cpp whereabouts.cpp)
wherry_add_sources(wherry_plain src/tracking/access guard.cpp snapshot.cpp)
wherry_add_sources(wherry_plain src/tracking/sources array_source.cpp demand_text.cpp
  dual_source.cpp region_index.cpp residents.cpp source.cpp)
wherry_add_sources(wherry_plain src/tracking/validity box.cpp grid.cpp validity.cpp writer.cpp)
wherry_add_sources(wherry_plain src/checks direct_writes.cpp)
wherry_add_sources(wherry_plain src/binding aliasing.cpp binding.cpp complaints.cpp
  in_place_binding.cpp slot_list.cpp staging.cpp)
wherry_add_sources(wherry_plain src/placement decision.cpp explanation.cpp forecast.cpp history.cpp
  machine.cpp needs.cpp placement.cpp review.cpp stopwatch.cpp tolls.cpp)
wherry_add_sources(wherry_plain src/launch component.cpp launch.cpp locks.cpp placement.cpp
  policy_checks.cpp)
wherry_add_sources(wherry_plain src/soa map_call.cpp packets.cpp tiles.cpp)
wherry_add_sources(wherry_plain src/report final_report.cpp report_json.cpp report_text.cpp
  summary.cpp)
target_sources(wherry PRIVATE $<TARGET_OBJECTS:wherry_plain>)
wherry_use_core_headers(wherry_plain)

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
