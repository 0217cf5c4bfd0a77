# Builds Kokkos 3.4.01 and its Kernels from the distribution's Trilinos source package, once for each
# back end and compiler, in a cache outside the build folder.

include("${CMAKE_CURRENT_LIST_DIR}/CudaArchitecture.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/KokkosEdits.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/Relocation.cmake")

if(DEFINED ENV{WHERRY_CACHE_DIR})
  set(wherry_default_cache "$ENV{WHERRY_CACHE_DIR}")
elseif(DEFINED ENV{XDG_CACHE_HOME})
  set(wherry_default_cache "$ENV{XDG_CACHE_HOME}/wherry")
elseif(DEFINED ENV{HOME})
  set(wherry_default_cache "$ENV{HOME}/.cache/wherry")
else()
  set(wherry_default_cache "${PROJECT_BINARY_DIR}/cache")
endif()
set(WHERRY_CACHE_DIR "${wherry_default_cache}" CACHE PATH "Where the embedded Kokkos is kept")

# Leaves the unedited source of one of Trilinos's packages in `folder`.
function(wherry_unpack_package package folder)
  if(EXISTS "${folder}")
    return()
  endif()
  set(archive "${WHERRY_CACHE_DIR}/trilinos_13.2.0.orig.tar.gz")
  set(scratch "${WHERRY_CACHE_DIR}/unpacking")
  file(REMOVE_RECURSE "${scratch}")
  if(NOT EXISTS "${archive}")
    message(STATUS "Wherry: downloading the Trilinos source package (166 MB)")
    execute_process(COMMAND bash "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/download-trilinos" "${scratch}"
      RESULT_VARIABLE failed)
    file(RENAME "${scratch}/trilinos_13.2.0.orig.tar.gz" "${archive}" RESULT not_there)
    if(failed OR not_there)
      message(FATAL_ERROR "Wherry could not download the source of its embedded Kokkos. Supply a "
        "Kokkos with -DCMAKE_PREFIX_PATH=<its prefix>, or put Debian 12's file at ${archive}.")
    endif()
  endif()
  file(SHA256 "${archive}" checksum)
  if(NOT checksum STREQUAL "0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90")
    message(FATAL_ERROR "${archive} has the wrong checksum. Delete it and configure again.")
  endif()
  set(member "Trilinos-trilinos-release-13-2-0/packages/${package}")
  file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${scratch}" PATTERNS "${member}/*")
  file(RENAME "${scratch}/${member}" "${folder}")
  file(REMOVE_RECURSE "${scratch}")
endfunction()

function(wherry_run_kokkos_step step package log)
  message(STATUS "Wherry: ${step} the embedded ${package}")
  # A compiler launcher would hide the compiler from Kokkos's own redirection to nvcc.
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env --unset=CMAKE_CXX_COMPILER_LAUNCHER --unset=DESTDIR
      "${CMAKE_COMMAND}" ${ARGN}
    OUTPUT_FILE "${log}" ERROR_FILE "${log}" RESULT_VARIABLE failed)
  if(failed)
    file(READ "${log}" output)
    message(FATAL_ERROR "${output}\nWherry failed ${step} its embedded ${package}; the output "
      "is above. To supply a Kokkos instead, configure with -DCMAKE_PREFIX_PATH=<its prefix>.")
  endif()
endfunction()

# Sets `result` to the prefix of a Kokkos that has `backend` and the spaces before it.
function(wherry_build_embedded_kokkos backend result)
  set(name "kokkos-3.4.01-${backend}")
  set(options
    -DCMAKE_BUILD_TYPE=Release -DBUILD_SHARED_LIBS=ON -DCMAKE_CXX_STANDARD=17
    -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_INSTALL_LIBDIR=lib "-DCMAKE_INSTALL_RPATH=$ORIGIN"
    -DCMAKE_INSTALL_RPATH_USE_LINK_PATH=ON -DCMAKE_POLICY_VERSION_MINIMUM=3.10
    "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" -DKokkos_ENABLE_SERIAL=ON)
  if(NOT backend STREQUAL "serial")
    list(APPEND options -DKokkos_ENABLE_OPENMP=ON)
  endif()
  if(backend STREQUAL "cuda")
    wherry_cuda_architecture(architecture)
    wherry_examine_nvcc("${CMAKE_CXX_COMPILER}" -arch=sm_${architecture})
    if(wherry_nvcc_problem)
      message(FATAL_ERROR "${wherry_nvcc_problem}\nWithout CUDA, configure with -DWHERRY_BACKEND=openmp.")
    endif()
    set(nvcc_version ${wherry_nvcc_version})
    string(APPEND name "-sm${architecture}")
    list(APPEND options
      -DKokkos_ENABLE_CUDA=ON -DKokkos_ENABLE_CUDA_LAMBDA=ON -DKokkos_ARCH_AMPERE80=ON)
  endif()

  file(SHA256 "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/KokkosEdits.cmake" edits)
  file(SHA256 "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Relocation.cmake" relocation)
  string(SHA256 recipe "${options} ${edits} ${relocation} ${CMAKE_CXX_COMPILER_VERSION} ${nvcc_version}")
  string(SUBSTRING "${recipe}" 0 8 recipe)
  set(prefix "${WHERRY_CACHE_DIR}/${name}-${recipe}")
  set(${result} "${prefix}" PARENT_SCOPE)
  if(EXISTS "${prefix}.done" AND EXISTS "${prefix}")
    return()
  endif()

  file(LOCK "${WHERRY_CACHE_DIR}" DIRECTORY GUARD FUNCTION)
  if(EXISTS "${prefix}.done" AND EXISTS "${prefix}")
    return()  # another configure built it while this one waited
  endif()
  set(work "${prefix}.work")
  file(REMOVE_RECURSE "${work}" "${prefix}" "${prefix}.done")
  wherry_unpack_package(kokkos "${WHERRY_CACHE_DIR}/kokkos-3.4.01-source")
  file(COPY "${WHERRY_CACHE_DIR}/kokkos-3.4.01-source/" DESTINATION "${work}/source")
  wherry_edit_kokkos("${work}/source")
  wherry_make_kokkos_relocatable("${work}/source")
  if(backend STREQUAL "cuda")
    wherry_edit_kokkos_for_cuda("${work}/source" ${architecture})
  endif()

  cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
  if("$ENV{CMAKE_BUILD_PARALLEL_LEVEL}" GREATER 0)
    set(cores $ENV{CMAKE_BUILD_PARALLEL_LEVEL})
  endif()
  wherry_run_kokkos_step("configuring" Kokkos "${work}/log" -S "${work}/source" -B "${work}/build"
    -G "${CMAKE_GENERATOR}" "-DCMAKE_INSTALL_PREFIX=${prefix}" ${options})
  wherry_run_kokkos_step("building (a minute or two, once)" Kokkos "${work}/log"
    --build "${work}/build" --config Release --target install --parallel ${cores})
  file(COPY "${work}/source/LICENSE" DESTINATION "${prefix}/share/doc/kokkos")
  file(REMOVE_RECURSE "${work}")
  file(TOUCH "${prefix}.done")
endfunction()

# Sets `result` to the prefix of a Kokkos Kernels for that Kokkos, with nothing compiled in advance.
function(wherry_build_embedded_kernels kokkos result)
  set(prefix "${kokkos}-kernels")
  set(${result} "${prefix}" PARENT_SCOPE)
  if(NOT EXISTS "${prefix}.done" OR NOT EXISTS "${prefix}")
    file(LOCK "${WHERRY_CACHE_DIR}" DIRECTORY GUARD FUNCTION)
  endif()
  if(EXISTS "${prefix}.done" AND EXISTS "${prefix}")
    return()
  endif()
  set(source "${WHERRY_CACHE_DIR}/kokkos-kernels-3.4.01-source")
  set(work "${prefix}.work")
  file(REMOVE_RECURSE "${work}" "${prefix}" "${prefix}.done")
  file(MAKE_DIRECTORY "${work}")
  wherry_unpack_package(kokkos-kernels "${source}")
  wherry_run_kokkos_step("configuring" "Kokkos Kernels" "${work}/log" -S "${source}" -B "${work}/build"
    -G "${CMAKE_GENERATOR}" "-DCMAKE_INSTALL_PREFIX=${prefix}" "-DKokkos_ROOT=${kokkos}"
    "-DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=17
    -DCMAKE_POLICY_VERSION_MINIMUM=3.10 -DKokkosKernels_ADD_DEFAULT_ETI=OFF
    -DKokkosKernels_ENABLE_TPL_CUBLAS=OFF -DKokkosKernels_ENABLE_TPL_CUSPARSE=OFF)
  wherry_run_kokkos_step("building" "Kokkos Kernels" "${work}/log"
    --build "${work}/build" --config Release --target install)
  wherry_edit_installed_kernels("${prefix}")
  file(COPY "${source}/LICENSE" DESTINATION "${prefix}/share/doc/kokkos-kernels")
  file(REMOVE_RECURSE "${work}")
  file(TOUCH "${prefix}.done")
endfunction()
