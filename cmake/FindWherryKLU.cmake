# Finds SuiteSparse's KLU and defines WherryKLU::KLU. SuiteSparse 7 has a CMake package, and older
# versions have only their libraries. KLU_DIR may name that package's folder, or a prefix.

set(WherryKLU_home "")  # where the libraries must be, if anywhere
set(WherryKLU_libraries "")
if(KLU_DIR AND NOT EXISTS "${KLU_DIR}/KLUConfig.cmake" AND NOT EXISTS "${KLU_DIR}/klu-config.cmake")
  set(WherryKLU_home "${KLU_DIR}")  # which find_package would overwrite
else()
  set(WherryKLU_prefixes "${CMAKE_PREFIX_PATH}")
  if(KLU_DIR)
    list(PREPEND CMAKE_PREFIX_PATH "${KLU_DIR}/..")  # for the packages that it depends on
  endif()
  find_package(KLU CONFIG QUIET)
  set(CMAKE_PREFIX_PATH "${WherryKLU_prefixes}")
  if(TARGET SuiteSparse::KLU)
    set(WherryKLU_libraries SuiteSparse::KLU)
  elseif(TARGET SuiteSparse::KLU_static)
    set(WherryKLU_libraries SuiteSparse::KLU_static)
  elseif(KLU_DIR)
    # A package that was built with OpenMP loads only where C is enabled, which is not Wherry's to
    # do in another's project. Its libraries need no C.
    get_filename_component(WherryKLU_home "${KLU_DIR}/../.." ABSOLUTE)
  endif()
endif()

set(WherryKLU_required WherryKLU_libraries)
set(WherryKLU_headers "")
if(NOT WherryKLU_libraries)
  if(WherryKLU_home)
    # Uncached, so that nothing of an earlier search is mixed in.
    unset(WherryKLU_headers)
    find_path(WherryKLU_headers klu.h NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
      PATHS "${WherryKLU_home}/include" "${WherryKLU_home}/../include" "${WherryKLU_home}/../../include"
      PATH_SUFFIXES suitesparse)
  else()
    find_path(WherryKLU_INCLUDE_DIR klu.h PATH_SUFFIXES suitesparse)
    set(WherryKLU_headers "${WherryKLU_INCLUDE_DIR}")
  endif()
  list(APPEND WherryKLU_required WherryKLU_headers)
  foreach(WherryKLU_name klu amd colamd btf suitesparseconfig)
    if(WherryKLU_home)
      set(WherryKLU_variable WherryKLU_own_${WherryKLU_name})
      unset(${WherryKLU_variable})
      find_library(${WherryKLU_variable} ${WherryKLU_name} NO_CACHE NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
        PATHS "${WherryKLU_home}" PATH_SUFFIXES lib lib64 "lib/${CMAKE_LIBRARY_ARCHITECTURE}")
    else()
      set(WherryKLU_variable WherryKLU_${WherryKLU_name})
      find_library(${WherryKLU_variable} ${WherryKLU_name})
    endif()
    list(APPEND WherryKLU_required ${WherryKLU_variable})
    list(APPEND WherryKLU_libraries "${${WherryKLU_variable}}")
  endforeach()
  if(WherryKLU_libraries MATCHES "suitesparseconfig\\.a$")  # which may ask OpenMP for the time
    find_package(OpenMP QUIET COMPONENTS CXX)
    list(APPEND WherryKLU_libraries ${OpenMP_CXX_LIBRARIES})
  endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(WherryKLU REQUIRED_VARS ${WherryKLU_required})
if(KLU_DIR AND NOT WherryKLU_FOUND)
  message(FATAL_ERROR "KLU_DIR is ${KLU_DIR}, where there is no usable KLU. Name the folder that holds "
    "KLUConfig.cmake, or a prefix with klu.h and the libraries klu, amd, colamd, btf and "
    "suitesparseconfig, or clear it with -UKLU_DIR.")
endif()
if(WherryKLU_FOUND AND NOT TARGET WherryKLU::KLU)
  add_library(WherryKLU::KLU INTERFACE IMPORTED GLOBAL)
  target_link_libraries(WherryKLU::KLU INTERFACE ${WherryKLU_libraries})
  target_include_directories(WherryKLU::KLU INTERFACE ${WherryKLU_headers})
endif()
