# wherry_add_mpi_test(name ranks command...)
function(wherry_add_mpi_test name ranks)
  add_test(NAME ${name} COMMAND "${MPIEXEC_EXECUTABLE}" ${MPIEXEC_NUMPROC_FLAG} ${ranks} ${MPIEXEC_PREFLAGS} ${ARGN})
  # Open MPI refuses root and more ranks than cores, and containers have both.
  set(settings OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
    OMPI_MCA_btl_vader_single_copy_mechanism=none OMP_NUM_THREADS=1 OMP_PROC_BIND=false)
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${settings}" TIMEOUT 300 PROCESSORS ${ranks})
endfunction()
