# A project that lets Wherry find Kokkos, and then links that Kokkos itself.
cmake_minimum_required(VERSION 3.22)
project(parent CXX)

add_subdirectory(../../.. wherry)

add_executable(app ../../consumer/project/main.cpp)
target_link_libraries(app PRIVATE wherry::wherry Kokkos::kokkos)
