cmake_minimum_required(VERSION 3.22)
project(tutorial CXX)

find_package(wherry REQUIRED)

# A program for each source file in this folder.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE wherry::wherry)
endforeach()
