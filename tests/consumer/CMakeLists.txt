# A project outside Wherry's tree. Its program is the same for every back end.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

find_package(wherry REQUIRED OPTIONAL_COMPONENTS sparse mpi)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE wherry::wherry)

if(wherry_sparse_FOUND)
  add_executable(sparse_consumer solve.cpp)
  target_link_libraries(sparse_consumer PRIVATE wherry::sparse)
endif()

if(wherry_mpi_FOUND)
  add_executable(mpi_consumer ranks.cpp)
  target_link_libraries(mpi_consumer PRIVATE wherry::mpi)
endif()

if(wherry_BACKEND STREQUAL "cuda")
  wherry_add_ptx(addsub ../../examples/soa_abi/addsub.cpp OUTPUT "ptx/add sub.ptx" OPTIONS --fmad=false)
endif()
