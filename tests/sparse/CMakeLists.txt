wherry_add_test_program(sparse_tests data_test.cpp rescue_test.cpp solve_test.cpp systems.cpp)
target_link_libraries(sparse_tests PRIVATE wherry::sparse)
add_test(NAME sparse COMMAND sparse_tests)
