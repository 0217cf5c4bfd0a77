get_target_property(type wherry TYPE)
string(REPLACE "_LIBRARY" "" type ${type})

# Nothing here includes Kokkos, so as in the core it skips nvcc.
add_library(wherry_mpi_plain OBJECT
  all_reduce.cpp cancellations.cpp communicator.cpp datatype.cpp gather.cpp gpu_aware.cpp messages.cpp
  outcomes.cpp parcel.cpp ranks.cpp scope_guard.cpp transfer.cpp)
target_include_directories(wherry_mpi_plain PRIVATE .. ../../include "${CMAKE_CURRENT_BINARY_DIR}/../../include")
target_compile_definitions(wherry_mpi_plain PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(wherry_mpi_plain PRIVATE MPI::MPI_CXX)
wherry_set_library_options(wherry_mpi_plain)

add_library(wherry_mpi ${type} $<TARGET_OBJECTS:wherry_mpi_plain>)
add_library(wherry::mpi ALIAS wherry_mpi)
target_link_libraries(wherry_mpi PUBLIC wherry MPI::MPI_CXX)
set_target_properties(wherry_mpi PROPERTIES EXPORT_NAME mpi
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
