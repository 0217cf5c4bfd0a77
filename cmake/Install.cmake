include(CMakePackageConfigHelpers)

set(wherry_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/wherry")
set(wherry_private_kokkos_dir "${CMAKE_INSTALL_LIBDIR}/wherry/kokkos")

# wherry_search_beside(<rpath variable> <library or imported target>...) appends their folders.
function(wherry_search_beside rpath)
  foreach(library IN LISTS ARGN)
    if(TARGET "${library}")
      get_target_property(library ${library} LOCATION)
    endif()
    cmake_path(GET library PARENT_PATH folder)
    if(IS_ABSOLUTE "${folder}" AND NOT folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
      list(APPEND ${rpath} "${folder}")
    endif()
  endforeach()
  set(${rpath} "${${rpath}}" PARENT_SCOPE)
endfunction()

function(wherry_set_rpath target rpath)
  # The link path of the embedded Kokkos is the cache folder.
  set(use_link_path ON)
  if(wherry_kokkos_is_embedded)
    set(use_link_path OFF)
  endif()
  set_target_properties(${target} PROPERTIES INSTALL_RPATH "${rpath}" INSTALL_RPATH_USE_LINK_PATH ${use_link_path})
endfunction()

set(wherry_rpath "${CMAKE_INSTALL_RPATH}")
if(wherry_kokkos_is_embedded)
  # In a folder of its own, where it cannot be taken for the system's Kokkos.
  install(DIRECTORY "${wherry_kokkos_prefix}/" DESTINATION "${wherry_private_kokkos_dir}"
    USE_SOURCE_PERMISSIONS)
  list(PREPEND wherry_rpath "$ORIGIN/wherry/kokkos/lib" ${wherry_cuda_library_dir})
elseif(TARGET Kokkos::kokkoscore)
  # CMake keeps no link path that lies in the project's folders, where a supplied Kokkos may be.
  get_target_property(wherry_kokkos_is_imported Kokkos::kokkoscore IMPORTED)
  if(wherry_kokkos_is_imported)
    wherry_search_beside(wherry_rpath Kokkos::kokkoscore)
  endif()
endif()

wherry_set_rpath(wherry "${wherry_rpath}")
install(TARGETS wherry EXPORT wherryTargets)
install(EXPORT wherryTargets NAMESPACE wherry:: DESTINATION "${wherry_package_dir}")
list(PREPEND wherry_rpath "$ORIGIN")
if(wherry_has_mpi)
  set(wherry_mpi_rpath "${wherry_rpath}")
  wherry_search_beside(wherry_mpi_rpath ${MPI_CXX_LIBRARIES})
  wherry_set_rpath(wherry_mpi "${wherry_mpi_rpath}")
  install(TARGETS wherry_mpi EXPORT wherryMpiTargets)
  install(EXPORT wherryMpiTargets NAMESPACE wherry:: DESTINATION "${wherry_package_dir}")
endif()
if(wherry_has_sparse)
  get_target_property(wherry_klu_libraries WherryKLU::KLU INTERFACE_LINK_LIBRARIES)
  wherry_search_beside(wherry_rpath ${wherry_klu_libraries})
  if(wherry_has_cudss)
    wherry_search_beside(wherry_rpath "${WHERRY_CUDSS_LIBRARY}" "${CUDA_cublas_LIBRARY}")
    install(FILES "${CMAKE_CURRENT_LIST_DIR}/FindWherryCudss.cmake" DESTINATION "${wherry_package_dir}")
  endif()
  wherry_set_rpath(wherry_sparse "${wherry_rpath}")
  install(TARGETS wherry_sparse EXPORT wherrySparseTargets)
  install(EXPORT wherrySparseTargets NAMESPACE wherry:: DESTINATION "${wherry_package_dir}")
  install(FILES "${CMAKE_CURRENT_LIST_DIR}/FindWherryKLU.cmake" DESTINATION "${wherry_package_dir}")
  list(GET wherry_klu_libraries 0 wherry_klu_library)
  if(TARGET ${wherry_klu_library})
    get_target_property(wherry_klu_library ${wherry_klu_library} LOCATION)
  endif()
  string(REGEX REPLACE "/lib[^/]*(/[^/]*-linux-[^/]*)?/[^/]*$" "" wherry_klu_prefix "${wherry_klu_library}")
  if(wherry_kokkos_is_embedded AND wherry_has_kokkos_kernels)
    install(DIRECTORY "${wherry_kernels_prefix}/share/doc" DESTINATION "${wherry_private_kokkos_dir}/share")
  endif()
endif()
if(wherry_has_cli)
  # It looks where the components do, by a path that survives a move of the prefix.
  file(RELATIVE_PATH wherry_bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
  string(REPLACE "$ORIGIN" "$ORIGIN/${wherry_bin_to_lib}" wherry_cli_rpath "${wherry_rpath}")
  wherry_set_rpath(wherry_cli "${wherry_cli_rpath}")
  install(TARGETS wherry_cli)
endif()
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DOCDIR}")

string(REGEX MATCH "^[0-9]+" wherry_cuda_major "${wherry_nvcc_version}")
configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/wherryConfig.cmake.in"
  "${PROJECT_BINARY_DIR}/wherryConfig.cmake"
  INSTALL_DESTINATION "${wherry_package_dir}" PATH_VARS wherry_private_kokkos_dir)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/wherryConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/wherryConfig.cmake"
  "${PROJECT_BINARY_DIR}/wherryConfigVersion.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/KokkosIdentity.cmake" "${CMAKE_CURRENT_LIST_DIR}/Ptx.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/BuildPtx.cmake" "${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake"
  DESTINATION "${wherry_package_dir}")
