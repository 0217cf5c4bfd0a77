wherry_add_test_program(sparse_tests automatic_test.cpp data_test.cpp rescue_test.cpp solve_test.cpp systems.cpp
  threads_test.cpp accuracy_test.cpp hard_systems.cpp reference.cpp verdict_test.cpp
  ../reference/sparse_test.cpp)
target_link_libraries(sparse_tests PRIVATE wherry::sparse)
if(wherry_has_kokkos_kernels)
  target_sources(sparse_tests PRIVATE iterative_test.cpp steering_test.cpp)
endif()
if(wherry_backend STREQUAL "cuda")
  target_sources(sparse_tests PRIVATE cuda_test.cpp)
endif()
if(wherry_has_cudss)
  target_sources(sparse_tests PRIVATE cudss_test.cpp)
endif()
add_test(NAME sparse COMMAND sparse_tests)

add_executable(outliving_solver outliving_solver.cpp)
target_link_libraries(outliving_solver PRIVATE wherry::sparse)
wherry_enable_warnings(outliving_solver)
add_test(NAME sparse.outlives_kokkos COMMAND outliving_solver)

add_subdirectory(matrix_market)
