# Nothing here includes Kokkos, so as in the core it skips nvcc.
add_library(wherry_mpi_plain OBJECT)
wherry_add_sources(wherry_mpi_plain src
  all_reduce.cpp cancellations.cpp communicator.cpp datatype.cpp gather.cpp cuda_aware.cpp messages.cpp
  outcomes.cpp packed_message.cpp ranks.cpp request.cpp scope_guard.cpp transfer.cpp)
target_include_directories(wherry_mpi_plain PRIVATE include src ../sparse/include)
wherry_use_core_headers(wherry_mpi_plain)
target_compile_definitions(wherry_mpi_plain PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(wherry_mpi_plain PRIVATE MPI::MPI_CXX)
wherry_set_library_options(wherry_mpi_plain)

wherry_add_library(wherry_mpi mpi $<TARGET_OBJECTS:wherry_mpi_plain>)
target_link_libraries(wherry_mpi PUBLIC wherry MPI::MPI_CXX)
