include(CMakePackageConfigHelpers)

set(wherry_package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/wherry")
set(wherry_private_kokkos_dir "${CMAKE_INSTALL_LIBDIR}/wherry/kokkos")

set_target_properties(wherry PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
if(wherry_kokkos_is_embedded)
  # In a folder of its own, where it cannot be taken for the system's Kokkos.
  install(DIRECTORY "${wherry_kokkos_prefix}/" DESTINATION "${wherry_private_kokkos_dir}"
    USE_SOURCE_PERMISSIONS)
  set_target_properties(wherry PROPERTIES INSTALL_RPATH_USE_LINK_PATH OFF
    INSTALL_RPATH "$ORIGIN/wherry/kokkos/lib;${wherry_cuda_library_dir}")
elseif(TARGET Kokkos::kokkoscore)
  # CMake keeps no link path that lies in the project's folders, where a supplied Kokkos may be.
  get_target_property(wherry_kokkos_is_imported Kokkos::kokkoscore IMPORTED)
  if(wherry_kokkos_is_imported)
    get_target_property(wherry_kokkos_library Kokkos::kokkoscore LOCATION)
    cmake_path(GET wherry_kokkos_library PARENT_PATH wherry_kokkos_library_dir)
    if(NOT wherry_kokkos_library_dir IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
      set_property(TARGET wherry APPEND PROPERTY INSTALL_RPATH "${wherry_kokkos_library_dir}")
    endif()
  endif()
endif()

install(TARGETS wherry EXPORT wherryTargets)
install(EXPORT wherryTargets NAMESPACE wherry:: DESTINATION "${wherry_package_dir}")
get_target_property(wherry_rpath wherry INSTALL_RPATH)
if(NOT wherry_rpath)
  set(wherry_rpath "")
endif()
list(PREPEND wherry_rpath "$ORIGIN")
if(wherry_has_mpi)
  set_target_properties(wherry_mpi PROPERTIES
    INSTALL_RPATH "${wherry_rpath}" INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS wherry_mpi EXPORT wherryMpiTargets)
  install(EXPORT wherryMpiTargets NAMESPACE wherry:: DESTINATION "${wherry_package_dir}")
endif()
if(wherry_has_sparse)
  set_target_properties(wherry_sparse PROPERTIES
    INSTALL_RPATH "${wherry_rpath}" INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS wherry_sparse EXPORT wherrySparseTargets)
  install(EXPORT wherrySparseTargets NAMESPACE wherry:: DESTINATION "${wherry_package_dir}")
  install(FILES "${CMAKE_CURRENT_LIST_DIR}/FindWherryKLU.cmake" DESTINATION "${wherry_package_dir}")
  get_target_property(wherry_klu_libraries WherryKLU::KLU INTERFACE_LINK_LIBRARIES)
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
  set_target_properties(wherry_cli PROPERTIES
    INSTALL_RPATH "${wherry_cli_rpath}" INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS wherry_cli)
endif()
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${CMAKE_INSTALL_DOCDIR}")

configure_package_config_file("${CMAKE_CURRENT_LIST_DIR}/wherryConfig.cmake.in"
  "${PROJECT_BINARY_DIR}/wherryConfig.cmake"
  INSTALL_DESTINATION "${wherry_package_dir}" PATH_VARS wherry_private_kokkos_dir)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/wherryConfigVersion.cmake"
  COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/wherryConfig.cmake"
  "${PROJECT_BINARY_DIR}/wherryConfigVersion.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/KokkosIdentity.cmake" "${CMAKE_CURRENT_LIST_DIR}/Ptx.cmake"
  "${CMAKE_CURRENT_LIST_DIR}/BuildPtx.cmake" DESTINATION "${wherry_package_dir}")
