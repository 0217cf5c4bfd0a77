set(backends "${PROJECT_SOURCE_DIR}/backends")

wherry_add_library(wherry_sparse sparse launches.cpp report.cpp)
target_link_libraries(wherry_sparse PUBLIC wherry PRIVATE WherryKLU::KLU)
if(wherry_kokkos_has_cuda)
  target_sources(wherry_sparse PRIVATE "${backends}/cuda/sparse_teams.cpp")
endif()
if(wherry_has_kokkos_kernels)
  set(algebras iterative/kernels/complex_algebra.cpp iterative/kernels/real_algebra.cpp)
  target_sources(wherry_sparse PRIVATE ${algebras})
  # Memory sets the pace of these kernels, and -O3 takes half as long again to build.
  if(NOT wherry_uses_nvcc)  # whose wrapper warns of a second level
    set_source_files_properties(${algebras} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2>)
  endif()
  target_link_libraries(wherry_sparse PRIVATE ${wherry_kokkos_kernels_target})
endif()

# As in the core, what includes no Kokkos skips nvcc.
add_library(wherry_sparse_plain OBJECT
  alone.cpp batch.cpp by_klu.cpp call.cpp cascade.cpp choice.cpp engine.cpp estimate.cpp
  host_rows.cpp klu.cpp load.cpp pass.cpp pattern.cpp pivots.cpp problem.cpp shapes.cpp state.cpp stored.cpp
  structure.cpp iterative/bicgstab.cpp iterative/cg.cpp iterative/column.cpp iterative/gmres.cpp
  iterative/iteration.cpp iterative/levels.cpp iterative/loaded.cpp iterative/system.cpp
  kernel/job.cpp plan/plan.cpp plan/schedule.cpp plan/slots.cpp
  "${backends}/serial/sparse_lanes.cpp")
target_link_libraries(wherry_sparse_plain PRIVATE WherryKLU::KLU)
add_subdirectory(matrix_market)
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
  add_library(wherry_lanes_${bytes} OBJECT "${backends}/serial/sparse_lane_kernel.cpp")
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
  target_include_directories(${target} PRIVATE
    .. ../../include "${CMAKE_CURRENT_BINARY_DIR}/../../include" "${backends}")
  # The checks rest on NaN and Inf, whatever flags a parent project has.
  target_compile_options(${target} PRIVATE -fno-fast-math)
  wherry_set_library_options(${target})
endforeach()
