# Shortens the builds that only CI uses. Given as CMAKE_PROJECT_wherry_INCLUDE.
# The serial build does without it, and compiles the library file by file as a user does.

function(wherry_take_shortcuts)
  set_target_properties(wherry PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)

  foreach(program wherry_perf mpi_perf)
    if(TARGET ${program})
      # Each file has a variable `suite`.
      set_target_properties(${program} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16
        UNITY_BUILD_UNIQUE_ID WHERRY_FILE_ID UNITY_BUILD_CODE_BEFORE_INCLUDE "#define suite WHERRY_FILE_ID")
    endif()
  endforeach()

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
