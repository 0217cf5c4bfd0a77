cmake_minimum_required(VERSION 3.22)
include("${CMAKE_CURRENT_LIST_DIR}/../../cmake/embedded/CudaArchitecture.cmake")
wherry_cuda_architecture(architecture)
message("architecture ${architecture}.")
