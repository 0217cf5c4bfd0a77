# A project outside Wherry's tree. It is the same for every back end.
cmake_minimum_required(VERSION 3.22)
project(consumer CXX)

find_package(wherry REQUIRED)

add_executable(consumer main.cpp)
target_link_libraries(consumer PRIVATE wherry::wherry)
