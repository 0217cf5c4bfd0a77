# Programs of their own: one replaces operator new, and the others have flags of their own.
wherry_add_test_program(allocation_tests allocation_test.cpp)
target_link_libraries(allocation_tests PRIVATE ${CMAKE_DL_LIBS})
add_test(NAME faults.allocation COMMAND allocation_tests)

wherry_add_test_program(bounds_tests bounds_test.cpp)
target_compile_definitions(bounds_tests PRIVATE WHERRY_CHECK_BOUNDS=1)
add_test(NAME faults.bounds COMMAND bounds_tests)

wherry_add_test_program(aligned_tests aligned_test.cpp)
file(STRINGS /proc/cpuinfo has_avx REGEX " avx " LIMIT_COUNT 1)
target_compile_options(aligned_tests PRIVATE -O2 $<$<BOOL:${has_avx}>:-mavx>)
add_test(NAME faults.aligned COMMAND aligned_tests)

if(NOT WHERRY_CHECK_BOUNDS)
  add_library(unchecked OBJECT unchecked.cpp)
  target_link_libraries(unchecked PRIVATE wherry::wherry)
  target_compile_options(unchecked PRIVATE $<$<NOT:$<CONFIG:Release>>:-O2>)
  add_test(NAME faults.normal_path_has_no_checks COMMAND "${CMAKE_NM}" -C $<TARGET_OBJECTS:unchecked>)
  set_tests_properties(faults.normal_path_has_no_checks PROPERTIES LABELS no_gpu
    PASS_REGULAR_EXPRESSION "accessor_copied" FAIL_REGULAR_EXPRESSION "checked_element|note_raw_access")
endif()
