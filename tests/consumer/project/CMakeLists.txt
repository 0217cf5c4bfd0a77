# A user's project. Its sources are the same for every back end and every way of getting Wherry.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)
enable_testing()

if(DEFINED CHECKOUT)
  find_package(Kokkos REQUIRED)  # its own
endif()

# These link nothing, so getting Wherry must not change how the second is compiled.
add_library(before OBJECT EXCLUDE_FROM_ALL plugin_host.cpp)

if(DEFINED REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(wherry GIT_REPOSITORY "${REPOSITORY}" GIT_TAG main)
  FetchContent_MakeAvailable(wherry)
elseif(DEFINED CHECKOUT)
  include(names.cmake)
  list_names(old)
  add_subdirectory("${CHECKOUT}" wherry EXCLUDE_FROM_ALL)
  list_names(new "${CHECKOUT}")
  list(REMOVE_ITEM new ${old})
  file(WRITE "${PROJECT_BINARY_DIR}/new_names.txt" "${new}")
else()
  find_package(wherry 0.1 REQUIRED COMPONENTS ${COMPONENTS})  # a later release will do
endif()

add_library(after OBJECT EXCLUDE_FROM_ALL plugin_host.cpp)
add_library(kokkos_alone OBJECT EXCLUDE_FROM_ALL main.cpp)
target_link_libraries(kokkos_alone PRIVATE Kokkos::kokkos)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE wherry::wherry)
add_test(NAME consumer COMMAND consumer)

if(sparse IN_LIST COMPONENTS)
  add_executable(sparse_consumer solve.cpp)
  target_link_libraries(sparse_consumer PRIVATE wherry::sparse)
  add_test(NAME sparse COMMAND sparse_consumer)
endif()

if(mpi IN_LIST COMPONENTS)
  add_executable(mpi_consumer ranks.cpp)
  target_link_libraries(mpi_consumer PRIVATE wherry::mpi)
  add_test(NAME one_rank COMMAND mpi_consumer)
endif()

if(PTX AND wherry_BACKEND STREQUAL "cuda")
  wherry_add_ptx(addsub soa_abi/addsub.cpp OUTPUT "ptx/add sub.ptx" OPTIONS --fmad=false)
endif()

get_target_property(kokkos_type Kokkos::kokkoscore TYPE)
if(PLUGINS AND NOT kokkos_type STREQUAL "STATIC_LIBRARY")
  foreach(plugin writer reader)
    add_library(${plugin} MODULE plugin_${plugin}.cpp)
    target_link_libraries(${plugin} PRIVATE wherry::wherry)
    # So that closing a plugin really unloads it.
    target_compile_options(${plugin} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>)
    set_target_properties(${plugin} PROPERTIES CXX_VISIBILITY_PRESET hidden)
  endforeach()
  add_executable(plugin_host plugin_host.cpp)
  target_link_libraries(plugin_host PRIVATE Kokkos::kokkos ${CMAKE_DL_LIBS})
  add_test(NAME plugins COMMAND plugin_host $<TARGET_FILE:writer> $<TARGET_FILE:reader>)

  get_target_property(type wherry::wherry TYPE)
  if(type STREQUAL "STATIC_LIBRARY")
    set_tests_properties(plugins PROPERTIES PASS_REGULAR_EXPRESSION "a second copy of Wherry")
  else()
    set_tests_properties(plugins PROPERTIES ENVIRONMENT WHERRY_REPORT=1
      FAIL_REGULAR_EXPRESSION "a second copy of Wherry")
  endif()
endif()
