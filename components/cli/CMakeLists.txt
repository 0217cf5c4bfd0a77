# As in the core, what includes no Kokkos skips nvcc.
add_library(wherry_cli_plain OBJECT)
wherry_add_sources(wherry_cli_plain src
  arguments.cpp main.cpp runtime.cpp
  info/advice.cpp info/command.cpp info/crossovers.cpp
  info/cuda.cpp info/facts_json.cpp info/facts_text.cpp)
target_link_libraries(wherry_cli_plain PRIVATE CLI11::CLI11)
# The checks rest on NaN and Inf, whatever flags a parent project has.
target_compile_options(wherry_cli_plain PRIVATE -fno-fast-math)

add_executable(wherry_cli $<TARGET_OBJECTS:wherry_cli_plain>)
find_package(Threads REQUIRED)
target_link_libraries(wherry_cli PRIVATE wherry::wherry ${CMAKE_THREAD_LIBS_INIT})
set_target_properties(wherry_cli PROPERTIES OUTPUT_NAME wherry)

if(wherry_has_sparse)
  wherry_add_sources(wherry_cli_plain src progress_line.cpp
    solve/command.cpp solve/comparison.cpp solve/summary_json.cpp solve/summary_text.cpp solve/system.cpp)
  target_compile_definitions(wherry_cli_plain PRIVATE WHERRY_HAS_SPARSE)
  target_sources(wherry_cli PRIVATE src/solve/attempt.cpp)
  target_link_libraries(wherry_cli PRIVATE wherry::sparse)
endif()

# Optimising CLI11 would more than double its build time, and gain nothing.
set_source_files_properties(src/arguments.cpp PROPERTIES COMPILE_OPTIONS "-O0;-U_FORTIFY_SOURCE")

foreach(target wherry_cli wherry_cli_plain)
  target_include_directories(${target} PRIVATE src ../sparse/include ../sparse/src)
  wherry_use_core_headers(${target})
  wherry_shorten_paths(${target})
  target_compile_features(${target} PRIVATE cxx_std_17)
  wherry_enable_warnings(${target})
endforeach()
