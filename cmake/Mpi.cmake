# Settles whether wherry::mpi is built, and sets wherry_has_mpi to true or false.

string(TOUPPER "${WHERRY_MPI}" wherry_mpi_choice)
set(wherry_has_mpi false)
if(WHERRY_MPI)
  find_package(MPI 3.0 QUIET COMPONENTS CXX)
  if(MPI_CXX_FOUND)
    set(wherry_has_mpi true)
  elseif(wherry_mpi_choice STREQUAL "AUTO")
    message(STATUS "Wherry: no MPI was found, so wherry::mpi is left out")
  else()
    message(FATAL_ERROR "WHERRY_MPI is on, but no MPI 3 was found. Install one (libopenmpi-dev on "
      "Debian), or put its mpicxx on the PATH.")
  endif()
endif()
