set(arguments_05_heat 256)
foreach(example
    01_saxpy 02_tuples 03_reductions 04_existing_functor 05_heat 06_kokkos_features 07_halo
    08_particles demo)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE wherry::wherry)
  wherry_enable_warnings(${example})
  if(WHERRY_BUILD_TESTS)
    add_test(NAME example.${example} COMMAND ${example} ${arguments_${example}})
  endif()
endforeach()
add_subdirectory(soa_abi)

if(WHERRY_BUILD_TESTS)
  add_test(NAME example.05_heat.report COMMAND 05_heat 256)
  set_tests_properties(example.05_heat.report PROPERTIES
    PASS_REGULAR_EXPRESSION "wherry: 1 upload \\(524.3 kB\\) and 1 download \\(524.3 kB\\)")
  if(NOT wherry_backend STREQUAL "cuda")
    set_tests_properties(example.05_heat.report PROPERTIES ENVIRONMENT WHERRY_SPACE=emulated)
  endif()
endif()
