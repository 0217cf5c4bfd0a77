# Installs Wherry, moves the prefix, and builds the consumer with nothing but that prefix.
# Takes BUILD, WORK, GENERATOR, COMPILER, EMBEDDED_KOKKOS, and LINK_FLAGS, which is empty unless
# Kokkos needs a special loader.

function(run)
  execute_process(COMMAND ${ARGN} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

file(REMOVE_RECURSE "${WORK}")
run("${CMAKE_COMMAND}" --install "${BUILD}" --prefix "${WORK}/installed")
file(RENAME "${WORK}/installed" "${WORK}/moved")
run("${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_LIST_DIR}" -B "${WORK}/build" -G "${GENERATOR}"
  "-DCMAKE_PREFIX_PATH=${WORK}/moved" "-DCMAKE_CXX_COMPILER=${COMPILER}" "-DCMAKE_EXE_LINKER_FLAGS=${LINK_FLAGS}")
run("${CMAKE_COMMAND}" --build "${WORK}/build")

if(EMBEDDED_KOKKOS)
  file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${WORK}/build/consumer" RESOLVED_DEPENDENCIES_VAR libraries
    PRE_INCLUDE_REGEXES "kokkos|wherry" PRE_EXCLUDE_REGEXES ".")
  foreach(library IN LISTS libraries)
    cmake_path(IS_PREFIX WORK "${library}" NORMALIZE is_installed)
    if(NOT is_installed)
      message(FATAL_ERROR "The consumer loads ${library}, which is outside the installed prefix.")
    endif()
  endforeach()
endif()
