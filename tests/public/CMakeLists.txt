# What users include and link.

set(headers "")
foreach(part core components/sparse components/mpi)
  set(include "${PROJECT_SOURCE_DIR}/${part}/include")
  file(GLOB_RECURSE found RELATIVE "${include}" CONFIGURE_DEPENDS "${include}/*.hpp")
  list(APPEND headers ${found})
endforeach()
list(FILTER headers EXCLUDE REGEX "/detail/")
set(libraries "")
foreach(part wherry wherry_sparse wherry_mpi)
  if(TARGET ${part})
    list(APPEND libraries $<TARGET_FILE:${part}>)
  endif()
endforeach()

add_test(NAME public.names COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/names.py"
  "${CMAKE_NM}" ${libraries})
set_tests_properties(public.names PROPERTIES LABELS no_gpu)

add_library(headers_alone OBJECT EXCLUDE_FROM_ALL)
target_link_libraries(headers_alone PRIVATE wherry::wherry)
set_target_properties(headers_alone PROPERTIES OPTIMIZE_DEPENDENCIES ON EXPORT_COMPILE_COMMANDS OFF)
wherry_enable_warnings(headers_alone)
if(wherry_has_mpi)
  target_link_libraries(headers_alone PRIVATE wherry::mpi)
else()
  list(FILTER headers EXCLUDE REGEX "/mpi")
endif()
foreach(header IN LISTS headers)
  file(CONFIGURE OUTPUT "${header}.cpp" CONTENT "#include <${header}>\n")
  target_sources(headers_alone PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${header}.cpp")
endforeach()

add_test(NAME public.headers_compile_alone
  COMMAND "${CMAKE_COMMAND}" --build "${CMAKE_BINARY_DIR}" --target headers_alone)
set_tests_properties(public.headers_compile_alone PROPERTIES RESOURCE_LOCK build_tree LABELS "no_gpu;slow")
