# Shortens the builds that only CI uses. Given as CMAKE_PROJECT_wherry_INCLUDE.
# The test consumer.deleted compiles the core file by file, as a user does.

function(wherry_take_shortcuts)
  set_target_properties(wherry PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)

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
