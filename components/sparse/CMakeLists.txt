wherry_add_library(wherry_sparse sparse src/call/launches.cpp src/report.cpp)
target_link_libraries(wherry_sparse PUBLIC wherry PRIVATE WherryKLU::KLU)
if(wherry_kokkos_has_cuda)
  target_sources(wherry_sparse PRIVATE src/kernels/cuda/teams.cpp)
  target_include_directories(wherry_sparse PRIVATE "${PROJECT_SOURCE_DIR}/backends")
endif()
if(wherry_has_kokkos_kernels)
  set(algebras src/iterative/kernels/complex_algebra.cpp src/iterative/kernels/real_algebra.cpp)
  target_sources(wherry_sparse PRIVATE ${algebras})
  # Memory sets the pace of these kernels, and -O3 takes half as long again to build.
  if(NOT wherry_uses_nvcc)  # whose wrapper warns of a second level
    set_source_files_properties(${algebras} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  endif()
  target_link_libraries(wherry_sparse PRIVATE ${wherry_kokkos_kernels_target})
endif()

# As in the core, what includes no Kokkos skips nvcc.
add_library(wherry_sparse_plain OBJECT)
wherry_add_sources(wherry_sparse_plain src choice.cpp engine.cpp load.cpp state.cpp)
wherry_add_sources(wherry_sparse_plain src/call batch.cpp call.cpp host_rows.cpp products.cpp shapes.cpp)
wherry_add_sources(wherry_sparse_plain src/direct single_system.cpp by_klu.cpp fallback_chain.cpp klu.cpp lone_factors.cpp
  matching.cpp pass.cpp pivots.cpp plan.cpp schedule.cpp slots.cpp stored.cpp)
wherry_add_sources(wherry_sparse_plain src/iterative budget.cpp column.cpp device_factors.cpp gmres.cpp
  iteration.cpp krylov.cpp levels.cpp loaded.cpp system.cpp)
wherry_add_sources(wherry_sparse_plain src/kernels job.cpp simd/lanes.cpp)
wherry_add_sources(wherry_sparse_plain src/matrix_market entries.cpp format.cpp numbers.cpp output_file.cpp
  reader.cpp scanner.cpp source.cpp storable.cpp writer.cpp)
wherry_add_sources(wherry_sparse_plain src/pattern estimate.cpp passes.cpp pattern.cpp problem.cpp structure.cpp)
target_link_libraries(wherry_sparse_plain PRIVATE WherryKLU::KLU)
if(wherry_has_cudss)
  target_sources(wherry_sparse_plain PRIVATE src/direct/cuda/cudss.cpp)
  target_include_directories(wherry_sparse_plain PRIVATE "${PROJECT_SOURCE_DIR}/backends")
  target_link_libraries(wherry_sparse_plain PRIVATE WherryCudss::Cudss)
  target_link_libraries(wherry_sparse PRIVATE WherryCudss::Cudss)
endif()
set(parts wherry_sparse_plain)

# The host kernel for each width of vector. The processor's own is chosen at run time.
set(vector_bytes 0 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  list(APPEND vector_bytes 32 64)
  set(flags_32 -mavx2 -mfma)
  set(flags_64 -mavx512dq -mavx512vl -mfma)
  target_compile_definitions(wherry_sparse_plain PRIVATE WHERRY_HAS_X86_KERNELS)
endif()
foreach(bytes IN LISTS vector_bytes)
  add_library(wherry_lanes_${bytes} OBJECT src/kernels/simd/lane_kernel.cpp)
  target_compile_definitions(wherry_lanes_${bytes} PRIVATE WHERRY_VECTOR_BYTES=${bytes})
  target_compile_options(wherry_lanes_${bytes} PRIVATE ${flags_${bytes}} -ffp-contract=fast
    # The kernel is in vectors already, and these would only multiply its loops and its build time.
    $<$<CXX_COMPILER_ID:GNU>:-fno-unswitch-loops -fno-split-loops -fno-tree-loop-vectorize>)
  list(APPEND parts wherry_lanes_${bytes})
endforeach()

foreach(part IN LISTS parts)
  target_sources(wherry_sparse PRIVATE $<TARGET_OBJECTS:${part}>)
endforeach()
foreach(target wherry_sparse ${parts})
  target_include_directories(${target} PRIVATE include src)
  wherry_use_core_headers(${target})
  # The checks rest on NaN and Inf, whatever flags a parent project has.
  target_compile_options(${target} PRIVATE -fno-fast-math)
  wherry_set_library_options(${target})
endforeach()
