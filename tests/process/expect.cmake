# Checks a scenario's output and its status. CTest alone would check only one of the two.
cmake_minimum_required(VERSION 3.22)
execute_process(COMMAND "${PROGRAM}" ${SCENARIO} OUTPUT_VARIABLE output ERROR_VARIABLE output
  RESULT_VARIABLE status)
set(expected_status 0)
if(SCENARIO STREQUAL "breach")
  set(expected_status 3)  # from its handler of the abort
endif()
if(NOT status STREQUAL expected_status OR NOT output MATCHES "${EXPECTED}")
  message(FATAL_ERROR "Expected ${expected_status} and \"${EXPECTED}\", but got ${status} and:\n${output}")
endif()
