# The edits that let an installed Kokkos 3.4.01 move to another folder or machine.

function(wherry_make_kokkos_relocatable source)
  # It looks for its two scripts beside the wrong file, then where it was first installed, and
  # caches what it found.
  set(package "${source}/cmake/KokkosConfigCommon.cmake.in")
  wherry_edit("${package}" [[SET(_HINTS "${CMAKE_CURRENT_LIST_DIR}/../.." "@CMAKE_INSTALL_PREFIX@")]] [[
    GET_FILENAME_COMPONENT(_BIN "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../../bin" ABSOLUTE)
    SET(Kokkos_COMPILE_LAUNCHER "${_BIN}/kokkos_launch_compiler")
    SET(Kokkos_NVCC_WRAPPER "${_BIN}/nvcc_wrapper")]])

  # It records the compiler that built it, and gives nvcc that one in place of the project's.
  wherry_edit("${package}" [["@CMAKE_CXX_COMPILER@"]] [["${CMAKE_CXX_COMPILER}"]])
  wherry_edit("${source}/bin/kokkos_launch_compiler" [[@NVCC_WRAPPER_DEFAULT_COMPILER@]] [[${CXX_COMPILER}]])

  # It records the path of libdl, which differs between distributions.
  wherry_edit("${source}/core/src/CMakeLists.txt" "KOKKOS_LINK_TPL(kokkoscore PUBLIC LIBDL)"
    [[TARGET_LINK_LIBRARIES(kokkoscore PUBLIC ${CMAKE_DL_LIBS})]])
  wherry_edit("${source}/cmake/kokkos_tpls.cmake" "KOKKOS_IMPORT_TPL(LIBDL)" "")

  # Its messages hold the paths of its sources.
  wherry_edit("${source}/CMakeLists.txt" "KOKKOS_PACKAGE_DECL()" [[
ADD_COMPILE_OPTIONS("-ffile-prefix-map=${CMAKE_SOURCE_DIR}=kokkos")
KOKKOS_PACKAGE_DECL()]])
endfunction()
