# wherry_add_ptx(<name> <source> [OUTPUT <file>] [OPTIONS <nvcc option>...])
#
# Compiles the functions that a source exports with WHERRY_EXPORT_SOA to a PTX file, by default
# <name>.ptx in the current build folder. <name> is a static library of their host symbols. Its
# include folders and definitions apply to the PTX too, and its property WHERRY_PTX is the file.
function(wherry_add_ptx name source)
  cmake_parse_arguments(PARSE_ARGV 2 given "" OUTPUT OPTIONS)
  if(given_UNPARSED_ARGUMENTS OR given_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "The call is wherry_add_ptx(<name> <source> [OUTPUT <file>] [OPTIONS <nvcc option>...]), "
      "but it was given: ${ARGV}")
  endif()

  get_target_property(kokkos_options Kokkos::kokkoscore INTERFACE_COMPILE_OPTIONS)
  if(NOT "${kokkos_options}" MATCHES "sm_[0-9]+[af]?")
    message(FATAL_ERROR "wherry_add_ptx(${name}) needs a Kokkos that is built for a CUDA "
      "architecture. Configure Wherry with -DWHERRY_BACKEND=cuda.")
  endif()
  set(architecture ${CMAKE_MATCH_0})
  find_package(CUDAToolkit QUIET REQUIRED)

  set(host_compiler "${CMAKE_CXX_COMPILER}")
  if(host_compiler MATCHES "nvcc")  # Kokkos's wrapper
    set(host_compiler g++)
  endif()

  set(ptx "${name}.ptx")
  if(DEFINED given_OUTPUT)
    set(ptx "${given_OUTPUT}")
  endif()
  cmake_path(ABSOLUTE_PATH ptx BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE)
  cmake_path(ABSOLUTE_PATH source NORMALIZE)

  add_library(${name} STATIC EXCLUDE_FROM_ALL "${source}")
  target_link_libraries(${name} PRIVATE wherry::wherry)
  set_target_properties(${name} PROPERTIES WHERRY_PTX "${ptx}" POSITION_INDEPENDENT_CODE ON)

  # Through a file, since only there may Kokkos's properties ask for the language.
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${name}.ptx.$<CONFIG>")
  set(search "-I$<JOIN:$<TARGET_PROPERTY:${name},INCLUDE_DIRECTORIES>,;-I>")
  set(definitions "$<TARGET_PROPERTY:${name},COMPILE_DEFINITIONS>")
  set(define "$<$<BOOL:${definitions}>:-D$<JOIN:${definitions},;-D>>")
  set(release "$<$<CONFIG:Release,RelWithDebInfo,MinSizeRel>:-DNDEBUG>")
  set(features "$<TARGET_PROPERTY:${name},COMPILE_FEATURES>;cxx_std_$<TARGET_PROPERTY:${name},CXX_STANDARD>")
  set(standard "$<IF:$<BOOL:$<FILTER:${features},INCLUDE,^cxx_std_2>>,20,17>")
  file(GENERATE OUTPUT "${stem}.cmake" CONTENT "
set(nvcc [==[${CUDAToolkit_NVCC_EXECUTABLE}]==])
set(flags [==[-arch=${architecture};-std=c++${standard};-ccbin;${host_compiler};${search};${define};${release};${given_OPTIONS}]==])
set(source [==[${source}]==])
set(ptx [==[${ptx}]==])
set(depfile [==[${stem}.d]==])
" CONDITION "$<COMPILE_LANGUAGE:CXX>")
  set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/BuildPtx.cmake")
  add_custom_command(OUTPUT "${ptx}" COMMAND "${CMAKE_COMMAND}" "-DSETTINGS=${stem}.cmake" -P "${script}"
    DEPENDS "${source}" "${stem}.cmake" "${script}" DEPFILE "${stem}.d"
    COMMENT "Building PTX ${name}" VERBATIM)
  add_custom_target(${name}_ptx ALL DEPENDS "${ptx}")
  add_dependencies(${name} ${name}_ptx)
endfunction()
