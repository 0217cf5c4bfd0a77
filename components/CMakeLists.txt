# The headers come with the core whether or not their library is built, so that the two components
# can name each other's types, and a program sees the same ones in a build tree as in a prefix.
foreach(component sparse mpi)
  target_include_directories(wherry INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/${component}/include>)
  install(DIRECTORY ${component}/include/ TYPE INCLUDE)
endforeach()

foreach(component sparse mpi cli)
  if(wherry_has_${component})
    add_subdirectory(${component} "${PROJECT_BINARY_DIR}/${component}")
  endif()
endforeach()
