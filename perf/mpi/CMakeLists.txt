add_executable(mpi_perf main.cpp halo.cpp sharded.cpp)
target_link_libraries(mpi_perf PRIVATE sparse_peers wherry::sparse wherry::mpi benchmark::benchmark)
wherry_enable_warnings(mpi_perf)
