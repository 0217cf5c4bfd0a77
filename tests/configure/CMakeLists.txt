function(wherry_add_output_test name expected)
  add_test(NAME configure.${name} COMMAND ${ARGN})
  # CMake wraps the lines of its messages.
  string(REPLACE " " "[ \n]+" expected "${expected}")
  set_tests_properties(configure.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}" LABELS no_gpu)
endfunction()

function(wherry_add_configure_test name backend expected)
  wherry_add_output_test(${name} "${expected}"
    "${CMAKE_COMMAND}" -S "${PROJECT_SOURCE_DIR}" -B "${CMAKE_CURRENT_BINARY_DIR}/${name}" -G "${CMAKE_GENERATOR}"
    "-DCMAKE_PREFIX_PATH=${CMAKE_CURRENT_SOURCE_DIR}/serial_kokkos" "-DWHERRY_BACKEND=${backend}" ${ARGN})
endfunction()

wherry_add_configure_test(supplied_kokkos_wins "" "static libraries for the back end serial, on the supplied Kokkos 4.7.1 .SERIAL.*Generating done")
wherry_add_configure_test(supplied_kokkos_lacks_the_back_end cuda
  "has only: serial.*-DKokkos_ENABLE_CUDA=ON.*-DWHERRY_BACKEND=serial.*-DWHERRY_EMBEDDED_KOKKOS=ON")
wherry_add_configure_test(shared_on_a_static_kokkos "" "the supplied Kokkos is static" -DBUILD_SHARED_LIBS=ON)
wherry_add_configure_test(unknown_back_end hip "must be serial, openmp or cuda")

wherry_add_output_test(parent_links_the_same_kokkos "Generating done"
  "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_SOURCE_DIR}/parent" -B "${CMAKE_CURRENT_BINARY_DIR}/parent"
  -G "${CMAKE_GENERATOR}" "-DCMAKE_PREFIX_PATH=${CMAKE_CURRENT_SOURCE_DIR}/serial_kokkos")
set_tests_properties(configure.parent_links_the_same_kokkos PROPERTIES FAIL_REGULAR_EXPRESSION "CMake Error")

wherry_add_output_test(another_kokkos_is_refused "Wherry was built with Kokkos .* uses Kokkos 4.7.1 .SERIAL"
  "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_SOURCE_DIR}/other_kokkos" -B "${CMAKE_CURRENT_BINARY_DIR}/other_kokkos"
  -G "${CMAKE_GENERATOR}" "-DCMAKE_PREFIX_PATH=${wherry_consumers_folder}-moved/moved"
  "-DKokkos_DIR=${CMAKE_CURRENT_SOURCE_DIR}/serial_kokkos")
set_tests_properties(configure.another_kokkos_is_refused PROPERTIES FIXTURES_REQUIRED moved)

function(wherry_add_architecture_test name gpu setting expected)
  wherry_add_output_test(architecture_${name} "${expected}"
    "${CMAKE_COMMAND}" -E env --unset=CUDAARCHS "PATH=${CMAKE_CURRENT_SOURCE_DIR}/${gpu}"
    "${CMAKE_COMMAND}" "-DCMAKE_CUDA_ARCHITECTURES=${setting}" -P "${CMAKE_CURRENT_SOURCE_DIR}/print_architecture.cmake")
endfunction()

wherry_add_architecture_test(by_default no_gpu "" "architecture 90[.]")
wherry_add_architecture_test(detected gpu_89 "" "architecture 89[.]")
wherry_add_architecture_test(given gpu_89 120-real "architecture 120[.]")
wherry_add_architecture_test(unusable gpu_89 all "built for one architecture")

# Configures `source` with a made-up nvcc. No Trilinos can be unpacked from its cache folder, so a
# refusal that came after that would not be seen, and nothing is ever downloaded.
function(wherry_add_nvcc_test name source environment expected)
  set(work "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  file(WRITE "${work}/cache/trilinos_13.2.0.orig.tar.gz" "")
  wherry_add_output_test(${name} "CMake Error.*${expected}"
    "${CMAKE_COMMAND}" -E env --unset=CXX "CUDA_ROOT=${CMAKE_CURRENT_SOURCE_DIR}/fake_cuda" ${environment}
    "${CMAKE_COMMAND}" -S "${source}" -B "${work}" -G "${CMAKE_GENERATOR}" "-DWHERRY_CACHE_DIR=${work}/cache"
    -DWHERRY_BACKEND=cuda ${ARGN})
endfunction()

set(source_embedded "${PROJECT_SOURCE_DIR}")
set(option_embedded -DWHERRY_EMBEDDED_KOKKOS=ON)
set(source_supplied "${PROJECT_SOURCE_DIR}")
set(option_supplied "-DKokkos_DIR=${CMAKE_CURRENT_SOURCE_DIR}/cuda_kokkos")
set(source_installed "${PROJECT_SOURCE_DIR}/examples/project")
set(option_installed "-DCMAKE_PREFIX_PATH=${wherry_consumers_folder}-moved/moved")
set(ways embedded supplied)
if(wherry_uses_nvcc)
  list(APPEND ways installed)
endif()
foreach(way IN LISTS ways)
  wherry_add_nvcc_test(nvcc_too_old.${way} "${source_${way}}" NVCC_VERSION=11.8.89
    "needs CUDA 12.0 or later, but .*nvcc is 11.8.89" "${option_${way}}")
  wherry_add_nvcc_test(nvcc_missing.${way} "${source_${way}}" "CUDA_ROOT=${CMAKE_CURRENT_SOURCE_DIR}/no_cuda"
    "needs CUDA 12.0 or later, but .*nvcc cannot be run" "${option_${way}}")
  wherry_add_nvcc_test(nvcc_refuses_the_host.${way} "${source_${way}}" "NVCC_VERSION=12.0.76;NVCC_REFUSES=1"
    "nvcc 12.0.76 does not work with .*unsupported GNU version" "${option_${way}}")
endforeach()
if(wherry_uses_nvcc)
  wherry_add_nvcc_test(nvcc_of_another_major.installed "${source_installed}" NVCC_VERSION=99.0.1
    "Wherry was built with CUDA ${wherry_nvcc_version}, but nvcc is 99.0.1" "${option_installed}")
  foreach(test too_old missing refuses_the_host of_another_major)
    set_tests_properties(configure.nvcc_${test}.installed PROPERTIES FIXTURES_REQUIRED moved)
  endforeach()
endif()

wherry_add_output_test(wrapper_as_compiler "version 12.4.131, problem ''"
  "${CMAKE_COMMAND}" -P "${CMAKE_CURRENT_SOURCE_DIR}/wrapper_as_compiler.cmake")

wherry_add_output_test(nvcc_too_old.spack [[conflicts."\^cuda@:11", when="\+cuda"]]
  "${CMAKE_COMMAND}" -E cat "${PROJECT_SOURCE_DIR}/spack/spack_repo/wherry/packages/wherry/package.py")

# With nothing on the PATH but what it needs to start, so that it cannot install anything.
find_program(WHERRY_BASH bash REQUIRED)
find_program(WHERRY_DIRNAME dirname REQUIRED)
file(MAKE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/bare")
file(CREATE_LINK "${WHERRY_DIRNAME}" "${CMAKE_CURRENT_BINARY_DIR}/bare/dirname" SYMBOLIC)
wherry_add_output_test(demo_without_a_toolkit "^The cuda back end needs CUDA 12.0 or later"
  "${CMAKE_COMMAND}" -E env "PATH=${CMAKE_CURRENT_BINARY_DIR}/bare" "CUDA_ROOT=${CMAKE_CURRENT_SOURCE_DIR}/no_cuda"
  "${WHERRY_BASH}" "${PROJECT_SOURCE_DIR}/tools/demo" cuda)

function(wherry_add_klu_test name below expected)
  wherry_add_output_test(klu_dir_${name} "${expected}" "${CMAKE_COMMAND}" -S "${CMAKE_CURRENT_SOURCE_DIR}/klu"
    -B "${CMAKE_CURRENT_BINARY_DIR}/klu_${name}" -G "${CMAKE_GENERATOR}" "-DBELOW=${below}")
endfunction()

set(seven "KLU is /include/suitesparse/? /lib/libklu.so /lib/libamd.so /lib/libcolamd.so /lib/libbtf.so /lib/libsuitesparseconfig.so[.]")
wherry_add_klu_test(of_a_package_that_needs_c /lib/cmake/KLU "${seven}")
wherry_add_klu_test(of_a_prefix "" "${seven}")
wherry_add_klu_test(misspelt /lib/cmake/KLV "CMake Error.*KLV, where there is no usable KLU")

find_program(WHERRY_APT_GET apt-get)
if(WHERRY_APT_GET)
  add_test(NAME configure.apt_settings COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/apt_settings.py")
endif()
