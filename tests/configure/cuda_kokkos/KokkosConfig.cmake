# Just enough of a Kokkos with CUDA to configure against.
include("${CMAKE_CURRENT_LIST_DIR}/../serial_kokkos/KokkosConfig.cmake")
set(Kokkos_ENABLE_CUDA ON)
