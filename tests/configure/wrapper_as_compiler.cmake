# As under Spack, the C++ compiler is Kokkos's wrapper, and a variable names its host compiler. The
# wrapper does not take all of nvcc's arguments, so it must be asked for nothing but its version.
set(CMAKE_CXX_COMPILER "${CMAKE_CURRENT_LIST_DIR}/fake_cuda/bin/nvcc")
set(ENV{NVCC_WRAPPER_DEFAULT_COMPILER} g++)
set(ENV{NVCC_VERSION} 12.4.131)
set(ENV{NVCC_REFUSES} 1)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/Nvcc.cmake")
wherry_examine_nvcc("")
message("version ${wherry_nvcc_version}, problem '${wherry_nvcc_problem}'")
