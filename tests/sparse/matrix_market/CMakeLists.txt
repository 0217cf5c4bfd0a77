# These include no Kokkos, and as an object library they skip nvcc.
add_library(matrix_market_cases OBJECT
  files_test.cpp fuzz_target.cpp property_test.cpp reading_test.cpp writing_test.cpp)
target_include_directories(matrix_market_cases PRIVATE "${PROJECT_SOURCE_DIR}/components/sparse/include")
wherry_use_core_headers(matrix_market_cases)
target_link_libraries(matrix_market_cases PRIVATE GTest::gtest)
target_compile_features(matrix_market_cases PRIVATE cxx_std_17)
target_compile_options(matrix_market_cases PRIVATE -O0 -U_FORTIFY_SOURCE)  # builds in half the time
set_target_properties(matrix_market_cases PROPERTIES UNITY_BUILD ON)
wherry_enable_warnings(matrix_market_cases)

add_executable(matrix_market_tests $<TARGET_OBJECTS:matrix_market_cases>)
target_link_libraries(matrix_market_tests PRIVATE wherry::sparse GTest::gtest_main)
add_test(NAME sparse.matrix_market COMMAND matrix_market_tests)
set_tests_properties(sparse.matrix_market PROPERTIES LABELS no_gpu)
