# Shortens the builds that only CI uses. Given as CMAKE_PROJECT_wherry_INCLUDE.
# The openmp and serial builds do without it, and compile the library file by file as a user does.

function(wherry_take_shortcuts)
  # Files in one batch must not define the same name. A file that does can be left out with the
  # source property SKIP_UNITY_BUILD_INCLUSION.
  set_target_properties(wherry wherry_plain wherry_sparse_plain PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)

  if(TARGET wherry_cli_plain)
    set_target_properties(wherry_cli_plain PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
  endif()

  if(TARGET wherry_perf)
    # Each file has a variable `suite`.
    set_target_properties(wherry_perf PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16
      UNITY_BUILD_UNIQUE_ID WHERRY_FILE_ID UNITY_BUILD_CODE_BEFORE_INCLUDE "#define suite WHERRY_FILE_ID")
  endif()

  # CI cannot run device code, so optimising it is wasted. It still goes through ptxas.
  if(wherry_uses_nvcc)
    execute_process(COMMAND nvcc --help OUTPUT_VARIABLE nvcc_options)
    if(nvcc_options MATCHES "-Ofc")
      # nvcc_wrapper takes it for the host's level too, and one test reads optimised host code.
      set(applies $<AND:$<COMPILE_LANGUAGE:CXX>,$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,unchecked>>>)
      target_compile_options(wherry INTERFACE $<BUILD_INTERFACE:$<${applies}:-Ofc=max>>)
    endif()
  endif()
endfunction()

cmake_language(DEFER CALL wherry_take_shortcuts)
