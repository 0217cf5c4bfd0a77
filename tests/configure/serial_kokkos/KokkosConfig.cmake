# Just enough of a static, Serial-only Kokkos to configure against.
add_library(Kokkos::kokkoscore STATIC IMPORTED)
set_target_properties(Kokkos::kokkoscore PROPERTIES IMPORTED_LOCATION "${CMAKE_CURRENT_LIST_DIR}/none.a"
  INTERFACE_INCLUDE_DIRECTORIES "${CMAKE_CURRENT_LIST_DIR}")
add_library(Kokkos::kokkos INTERFACE IMPORTED)
set(Kokkos_ENABLE_SERIAL ON)
