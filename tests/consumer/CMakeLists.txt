# Each way of getting Wherry is two tests. One builds project/ outside the checkout, and one runs it.

if(NOT wherry_consumers_folder)
  set(temporary /tmp)
  if(DEFINED ENV{TMPDIR})
    set(temporary "$ENV{TMPDIR}")
  endif()
  string(RANDOM LENGTH 12 suffix)
  set(wherry_consumers_folder "${temporary}/wherry-consumer-${suffix}" CACHE INTERNAL "")
endif()

if(wherry_kokkos_is_embedded)
  set(kokkos "--kokkos=${wherry_kokkos_prefix}" "--embedded=${WHERRY_CACHE_DIR}")
else()
  set(kokkos "--kokkos=${Kokkos_DIR}")
endif()

set(components "")
foreach(component sparse mpi)
  if(wherry_has_${component})
    list(APPEND components --component=${component})
  endif()
endforeach()

function(wherry_add_consumer way labels)
  set(work "${wherry_consumers_folder}-${way}")
  add_test(NAME consumer.${way}.build COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/build.py"
    ${way} "${work}" "--cmake=${CMAKE_COMMAND}" "--build=${PROJECT_BINARY_DIR}" --backend=${wherry_backend}
    ${kokkos} ${components}
    "--configure=-G${CMAKE_GENERATOR}" "--compiler=${CMAKE_CXX_COMPILER}"
    "--configure=-DCMAKE_EXE_LINKER_FLAGS=${CMAKE_EXE_LINKER_FLAGS}")
  add_test(NAME consumer.${way} COMMAND "${CMAKE_CTEST_COMMAND}" --test-dir "${work}/build"
    --output-on-failure --no-tests=error)
  add_test(NAME consumer.${way}.remove COMMAND "${CMAKE_COMMAND}" -E rm -rf "${work}")
  set_tests_properties(consumer.${way}.build PROPERTIES FIXTURES_SETUP ${way} LABELS "no_gpu;${labels}")
  set_tests_properties(consumer.${way} PROPERTIES FIXTURES_REQUIRED ${way} LABELS "${labels}")
  set_tests_properties(consumer.${way}.remove PROPERTIES FIXTURES_CLEANUP ${way} LABELS "${labels}")
endfunction()

wherry_add_consumer(moved "")
wherry_add_consumer(archive "")
# These build the core anew.
wherry_add_consumer(deleted slow)
wherry_add_consumer(fetched slow)
wherry_add_consumer(subdirectory slow)

set(spaces "")
foreach(space serial openmp cuda)
  if(wherry_kokkos_has_${space})
    list(APPEND spaces ${space})
  endif()
endforeach()
add_test(NAME tutorial COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/../tutorial.py"
  "${wherry_consumers_folder}-archive/examples/tutorial" ${spaces})
set_tests_properties(tutorial PROPERTIES FIXTURES_REQUIRED archive)

set(moved "${wherry_consumers_folder}-moved/build")
if(wherry_has_mpi)
  wherry_add_mpi_test(consumer.moved.mpi 2 "${moved}/mpi_consumer")
  set_tests_properties(consumer.moved.mpi PROPERTIES FIXTURES_REQUIRED moved)
endif()
if(wherry_backend STREQUAL "cuda")
  add_test(NAME consumer.moved.ptx COMMAND "${CMAKE_COMMAND}" "-DPTX=${moved}/ptx/add sub.ptx"
    -P "${CMAKE_CURRENT_SOURCE_DIR}/../soa/check_ptx.cmake")
  set_tests_properties(consumer.moved.ptx PROPERTIES FIXTURES_REQUIRED moved LABELS no_gpu)
endif()
