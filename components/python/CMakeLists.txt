if(NOT wherry_has_sparse)
  message(FATAL_ERROR "WHERRY_PYTHON is on, but needs wherry::sparse. Add -DWHERRY_SPARSE=ON.")
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
set(wherry_python "${Python_EXECUTABLE}" PARENT_SCOPE)  # for the tests
set(WHERRY_PYTHON_INSTALL_DIR "lib/python${Python_VERSION_MAJOR}.${Python_VERSION_MINOR}/site-packages/wherry"
  CACHE STRING "The folder of the Python package, within the prefix")

# Sets `result` to the folder of a Python package, or to nothing.
function(wherry_python_package name result)
  execute_process(COMMAND "${Python_EXECUTABLE}" -c
    "import importlib.util as u; print(u.find_spec('${name}').submodule_search_locations[0], end='')"
    OUTPUT_VARIABLE folder ERROR_QUIET)
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

wherry_python_package(nanobind nanobind_folder)
find_package(nanobind CONFIG REQUIRED HINTS "${nanobind_folder}/cmake")
nanobind_add_module(wherry_python NB_SUPPRESS_WARNINGS src/arrays.cpp src/module.cpp src/runtime.cpp)

wherry_python_package(jaxlib jaxlib_folder)
if(EXISTS "${jaxlib_folder}/include/xla/ffi/api/ffi.h")
  target_sources(wherry_python PRIVATE src/pattern_cache.cpp src/xla.cpp)
  target_include_directories(wherry_python SYSTEM PRIVATE "${jaxlib_folder}/include")
  target_compile_definitions(wherry_python PRIVATE WHERRY_HAS_XLA)
else()
  message(STATUS "Wherry: leaving out wherry.klujax, since jaxlib was not found")
endif()

# It includes no Kokkos, whose flags would send it through nvcc.
add_library(wherry_python_links INTERFACE)
target_link_libraries(wherry_python_links INTERFACE $<LINK_ONLY:wherry::sparse>)
target_link_libraries(wherry_python PRIVATE wherry_python_links)
target_include_directories(wherry_python PRIVATE ../sparse/include ../sparse/src)
wherry_use_core_headers(wherry_python)
wherry_shorten_paths(wherry_python)
wherry_enable_warnings(wherry_python)
# Another module's Wherry, if it is linked in too, stays apart from this one.
target_link_options(wherry_python PRIVATE LINKER:--exclude-libs,ALL)

# The build folder holds the whole package too.
set(package "${CMAKE_CURRENT_BINARY_DIR}/wherry")
set_target_properties(wherry_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY "${package}")
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/wherry"
  wherry/*.py wherry/*.pyi wherry/py.typed)
foreach(source IN LISTS sources)
  configure_file("wherry/${source}" "${package}/${source}" COPYONLY)
  cmake_path(GET source PARENT_PATH folder)
  install(FILES "wherry/${source}" DESTINATION "${WHERRY_PYTHON_INSTALL_DIR}/${folder}" COMPONENT python)
endforeach()

install(TARGETS wherry_python DESTINATION "${WHERRY_PYTHON_INSTALL_DIR}" COMPONENT python)
file(RELATIVE_PATH to_libraries "${CMAKE_INSTALL_PREFIX}/${WHERRY_PYTHON_INSTALL_DIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
string(REPLACE "$ORIGIN" "$ORIGIN/${to_libraries}" rpath "${wherry_rpath}")
if(SKBUILD)  # A wheel has no prefix around it.
  list(FILTER rpath EXCLUDE REGEX "ORIGIN")
  list(PREPEND rpath "$ORIGIN/lib")
  if(wherry_kokkos_is_embedded)
    install(IMPORTED_RUNTIME_ARTIFACTS Kokkos::kokkoscore Kokkos::kokkoscontainers
      LIBRARY DESTINATION "${WHERRY_PYTHON_INSTALL_DIR}/lib" COMPONENT python)
    install(DIRECTORY "${wherry_kokkos_prefix}/share/doc/" "${wherry_kernels_prefix}/share/doc/"
      DESTINATION "${WHERRY_PYTHON_INSTALL_DIR}/lib/licences" COMPONENT python OPTIONAL)
  endif()
endif()
wherry_set_rpath(wherry_python "${rpath}")
