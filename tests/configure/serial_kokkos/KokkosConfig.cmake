# Just enough of a Serial-only Kokkos to configure against.
add_library(Kokkos::kokkos INTERFACE IMPORTED)
set(Kokkos_DEVICES SERIAL)
set(Kokkos_ENABLE_SERIAL ON)
