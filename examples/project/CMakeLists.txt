cmake_minimum_required(VERSION 3.22)
project(app CXX)

find_package(wherry REQUIRED)

add_executable(app ../01_saxpy.cpp)
target_link_libraries(app PRIVATE wherry::wherry)
