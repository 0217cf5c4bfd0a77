# Ports the plain Kokkos examples by the rename alone. A target that links renamed_examples can
# include renamed/heat.hpp and renamed/md.hpp.
include_guard(GLOBAL)

add_library(renamed_examples INTERFACE)
target_include_directories(renamed_examples INTERFACE
  "${PROJECT_BINARY_DIR}/generated" "${PROJECT_SOURCE_DIR}/examples/md")

foreach(example heat md)
  set(original "${PROJECT_SOURCE_DIR}/examples/${example}/before.hpp")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${original}")
  file(READ "${original}" text)
  string(REPLACE "Kokkos::" "kk::" text "${text}")
  string(REPLACE "\nnamespace ${example}::before {"
    "#include <wherry/kokkos.hpp>\nnamespace ${example}::renamed { namespace kk = wherry::kokkos;" text "${text}")
  file(CONFIGURE OUTPUT "${PROJECT_BINARY_DIR}/generated/renamed/${example}.hpp" CONTENT "@text@" @ONLY)
endforeach()
