# What Wherry's own targets have in common. None of it reaches their users.

function(wherry_enable_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra)
  if(WHERRY_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()

# wherry_add_sources(target folder files...)
function(wherry_add_sources target folder)
  list(TRANSFORM ARGN PREPEND "${folder}/")
  target_sources(${target} PRIVATE ${ARGN})
endfunction()

# Gives a target the core's headers, the private ones too, without the flags that Kokkos brings.
function(wherry_use_core_headers target)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/core/src" "${PROJECT_SOURCE_DIR}/core/include"
    "${PROJECT_BINARY_DIR}/core/include")
  # The object libraries include no Kokkos, and are not written for nvcc. They must skip it even
  # where Kokkos's wrapper is the compiler.
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "OBJECT_LIBRARY" AND CMAKE_CXX_COMPILER MATCHES "nvcc_wrapper$")
    target_compile_options(${target} PRIVATE --host-only)
  endif()
endfunction()

# For each target that is installed: Kokkos's messages and Wherry's hold the paths of their sources.
function(wherry_shorten_paths target)
  target_compile_options(${target} PRIVATE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/=wherry/")
  if(wherry_kokkos_is_embedded)
    get_filename_component(kokkos "${wherry_kokkos_prefix}" ABSOLUTE)  # which begins its Kernels' too
    target_compile_options(${target} PRIVATE "-fmacro-prefix-map=${kokkos}=kokkos")
  endif()
endfunction()

# For each target whose objects go into a library.
function(wherry_set_library_options target)
  # A launch would feel the indirection of calls within the library and of its few thread-locals.
  target_compile_options(${target} PRIVATE -fno-semantic-interposition)
  if(NOT SKBUILD)  # Python's other modules may have used up the room for such thread-locals
    target_compile_options(${target} PRIVATE -ftls-model=initial-exec)
  endif()
  target_compile_features(${target} PUBLIC cxx_std_17)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON VISIBILITY_INLINES_HIDDEN ON)
  wherry_shorten_paths(${target})
  wherry_enable_warnings(${target})
endfunction()

# wherry_add_library(target name sources...) adds the library that users know as wherry::<name>.
function(wherry_add_library target name)
  add_library(${target} ${wherry_library_type} ${ARGN})
  add_library(wherry::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name}
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  # Kokkos::finalize calls into it, which may be after the last plugin that used it was closed.
  target_link_options(${target} PRIVATE LINKER:-z,nodelete)
endfunction()
