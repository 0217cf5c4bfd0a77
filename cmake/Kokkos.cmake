# Finds or builds Kokkos, and settles the back end. Sets:
#   wherry_backend                              serial, openmp or cuda
#   wherry_kokkos_has_{serial,openmp,cuda}      true or false
#   wherry_kokkos_is_embedded                   true or false, with wherry_kokkos_prefix
#   wherry_kokkos_identity                      its version and back ends
#   wherry_library_type                         SHARED or STATIC
#   wherry_uses_nvcc                            true or false, with wherry_nvcc_version

include("${CMAKE_CURRENT_LIST_DIR}/Nvcc.cmake")

string(STRIP "${WHERRY_BACKEND}" wherry_backend)
string(TOLOWER "${wherry_backend}" wherry_backend)
if(NOT wherry_backend MATCHES "^(serial|openmp|cuda|)$")
  message(FATAL_ERROR "WHERRY_BACKEND is \"${WHERRY_BACKEND}\", but must be serial, openmp or cuda.")
endif()

set(wherry_kokkos_is_embedded false)
if(TARGET Kokkos::kokkos)
  if(WHERRY_EMBEDDED_KOKKOS)
    message(FATAL_ERROR "WHERRY_EMBEDDED_KOKKOS is on, but the parent project already has a Kokkos, "
      "and a program can have only one. Turn the option off.")
  endif()
else()
  if(NOT WHERRY_EMBEDDED_KOKKOS)
    find_package(Kokkos CONFIG QUIET)
  endif()
  if(NOT TARGET Kokkos::kokkos)
    if(NOT wherry_backend)
      set(wherry_backend openmp)
    endif()
    include("${CMAKE_CURRENT_LIST_DIR}/embedded/EmbeddedKokkos.cmake")
    wherry_build_embedded_kokkos(${wherry_backend} wherry_kokkos_prefix)
    # Nothing of this choice stays in the cache, so the back end can change later.
    unset(Kokkos_DIR CACHE)
    find_package(Kokkos CONFIG QUIET REQUIRED PATHS "${wherry_kokkos_prefix}" NO_DEFAULT_PATH)
    unset(Kokkos_DIR CACHE)
    set(wherry_kokkos_is_embedded true)
  endif()
  # A parent project may link the same Kokkos itself.
  get_directory_property(wherry_imported_targets IMPORTED_TARGETS)
  list(FILTER wherry_imported_targets INCLUDE REGEX "^Kokkos::")
  set_target_properties(${wherry_imported_targets} PROPERTIES IMPORTED_GLOBAL ON)
endif()

if(Kokkos_VERSION AND Kokkos_VERSION VERSION_LESS 3.4)
  message(FATAL_ERROR "Wherry needs Kokkos 3.4 or later, but found ${Kokkos_VERSION} in "
    "${Kokkos_DIR}. Supply a newer one, or configure with -DWHERRY_EMBEDDED_KOKKOS=ON.")
endif()

foreach(device THREADS PTHREAD HPX HIP SYCL OPENMPTARGET OPENACC)
  if(Kokkos_ENABLE_${device})
    message(FATAL_ERROR "The supplied Kokkos has the ${device} back end, but Wherry knows only "
      "Serial, OpenMP and CUDA. Supply one without it, or configure with -DWHERRY_EMBEDDED_KOKKOS=ON.")
  endif()
endforeach()

if(Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE)
  message(FATAL_ERROR "The supplied Kokkos was built with Kokkos_ENABLE_COMPILE_AS_CMAKE_LANGUAGE, but "
    "Wherry and its users compile their sources as C++. Supply one without it.")
endif()

set(wherry_kokkos_spaces "")
foreach(space serial openmp cuda)
  string(TOUPPER ${space} device)
  set(wherry_kokkos_has_${space} false)
  if(Kokkos_ENABLE_${device})
    set(wherry_kokkos_has_${space} true)
    list(APPEND wherry_kokkos_spaces ${space})
  endif()
endforeach()
if(NOT wherry_kokkos_spaces)
  message(FATAL_ERROR "Wherry cannot tell which back ends the parent project's Kokkos has. Call "
    "find_package(Kokkos) in the folder that adds Wherry, or in one above it.")
endif()
list(GET wherry_kokkos_spaces -1 wherry_best_space)
list(JOIN wherry_kokkos_spaces ", " wherry_kokkos_spaces)

if(NOT wherry_backend)
  set(wherry_backend ${wherry_best_space})
elseif(NOT wherry_kokkos_has_${wherry_backend})
  string(TOUPPER ${wherry_backend} device)
  message(FATAL_ERROR "WHERRY_BACKEND is ${wherry_backend}, but the supplied Kokkos (${Kokkos_DIR}) "
    "has only: ${wherry_kokkos_spaces}. Any of these fixes it:\n"
    "  supply a Kokkos built with -DKokkos_ENABLE_${device}=ON, through -DKokkos_DIR\n"
    "  use what this one has, with -DWHERRY_BACKEND=${wherry_best_space}\n"
    "  let Wherry build its own, with -DWHERRY_EMBEDDED_KOKKOS=ON")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/KokkosIdentity.cmake")
wherry_identify_kokkos(wherry_kokkos_identity)

# Shared where it can be: a process must have one set of pools and one ledger, and one Kokkos.
set(wherry_kokkos_type "")
if(TARGET Kokkos::kokkoscore)
  get_target_property(wherry_kokkos_type Kokkos::kokkoscore TYPE)
endif()
set(wherry_library_type SHARED)
if(wherry_kokkos_type STREQUAL "STATIC_LIBRARY")
  if(BUILD_SHARED_LIBS)
    message(FATAL_ERROR "BUILD_SHARED_LIBS is on, but the supplied Kokkos is static, so Wherry and your "
      "program would each get a copy of it. Turn the option off, or build Kokkos with it too.")
  endif()
  set(wherry_library_type STATIC)
elseif(DEFINED BUILD_SHARED_LIBS AND NOT BUILD_SHARED_LIBS)
  set(wherry_library_type STATIC)
endif()

set(wherry_kokkos_origin supplied)
if(wherry_kokkos_is_embedded)
  set(wherry_kokkos_origin embedded)
endif()
string(TOLOWER ${wherry_library_type} wherry_linkage)
message(STATUS "Wherry: ${wherry_linkage} libraries for the back end ${wherry_backend}, on the "
  "${wherry_kokkos_origin} Kokkos ${wherry_kokkos_identity}")

# Kokkos sends CUDA code through nvcc unless it was built with clang.
set(wherry_uses_nvcc false)
if(wherry_kokkos_has_cuda AND NOT Kokkos_CXX_COMPILER_ID MATCHES "Clang"
    AND (Kokkos_CXX_COMPILER_ID OR NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang"))
  set(wherry_uses_nvcc true)
  # A supplied Kokkos gives nvcc the host compiler that it was built with.
  set(wherry_nvcc_host "")
  if(NOT wherry_kokkos_is_embedded)
    set(wherry_nvcc_host "${Kokkos_CXX_COMPILER}")
  endif()
  wherry_examine_nvcc("${wherry_nvcc_host}")
  if(wherry_nvcc_problem)
    message(FATAL_ERROR "${wherry_nvcc_problem}")
  endif()
endif()
