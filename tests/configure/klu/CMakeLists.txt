# A project without C, which prints the KLU that Wherry takes.
cmake_minimum_required(VERSION 3.22)
project(klu CXX)

# Just enough of a SuiteSparse 7 to be found.
set(seven "${PROJECT_BINARY_DIR}/seven")
file(WRITE "${seven}/include/suitesparse/klu.h" "")
foreach(library klu amd colamd btf suitesparseconfig)
  file(WRITE "${seven}/lib/lib${library}.so" "")
endforeach()
file(WRITE "${seven}/lib/cmake/KLU/KLUConfig.cmake"
  "include(CMakeFindDependencyMacro)\nfind_dependency(OpenMP COMPONENTS C)\n")

# What an earlier search would have left in the cache.
set(WherryKLU_INCLUDE_DIR /earlier CACHE PATH "")
set(WherryKLU_amd /earlier/libamd.so CACHE FILEPATH "")

set(KLU_DIR "${seven}${BELOW}" CACHE PATH "" FORCE)
set(CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/../../../cmake")
find_package(WherryKLU QUIET)
get_target_property(libraries WherryKLU::KLU INTERFACE_LINK_LIBRARIES)
get_target_property(headers WherryKLU::KLU INTERFACE_INCLUDE_DIRECTORIES)
string(REPLACE "${seven}" "" found "${headers};${libraries}")
string(REPLACE ";" " " found "${found}")
message("KLU is ${found}.")
