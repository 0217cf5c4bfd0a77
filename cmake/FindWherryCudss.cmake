# Finds NVIDIA's cuDSS 0.7 or later, and defines WherryCudss::Cudss. cudss_ROOT may name its prefix.
# Not by its CMake package, which its Python wheels lack. They also lack the name without a version.

find_path(WHERRY_CUDSS_INCLUDE_DIR cudss.h HINTS ${cudss_ROOT} ENV cudss_ROOT PATH_SUFFIXES include)
find_library(WHERRY_CUDSS_LIBRARY NAMES cudss libcudss.so.1 libcudss.so.0 NAMES_PER_DIR
  HINTS "${WHERRY_CUDSS_INCLUDE_DIR}/.." PATH_SUFFIXES lib lib64)

set(WherryCudss_VERSION "")
if(EXISTS "${WHERRY_CUDSS_INCLUDE_DIR}/cudss.h")
  file(STRINGS "${WHERRY_CUDSS_INCLUDE_DIR}/cudss.h" WherryCudss_VERSION
    REGEX "^#define CUDSS_VERSION_(MAJOR|MINOR) ")
  list(TRANSFORM WherryCudss_VERSION REPLACE "[^0-9]" "")
  list(JOIN WherryCudss_VERSION "." WherryCudss_VERSION)
endif()
find_package(CUDAToolkit QUIET)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(WherryCudss VERSION_VAR WherryCudss_VERSION
  REQUIRED_VARS WHERRY_CUDSS_LIBRARY WHERRY_CUDSS_INCLUDE_DIR CUDA_cublas_LIBRARY)
if(WherryCudss_FOUND AND NOT TARGET WherryCudss::Cudss)
  add_library(WherryCudss::Cudss INTERFACE IMPORTED GLOBAL)
  target_link_libraries(WherryCudss::Cudss INTERFACE "${WHERRY_CUDSS_LIBRARY}" "${CUDA_cublas_LIBRARY}")
  target_include_directories(WherryCudss::Cudss INTERFACE "${WHERRY_CUDSS_INCLUDE_DIR}" ${CUDAToolkit_INCLUDE_DIRS})
endif()
