# WHERRY_REPORT names a file: it appears under that spelling, and a JSON parser reads it.
cmake_minimum_required(VERSION 3.22)
set(path "${CMAKE_CURRENT_BINARY_DIR}/My Report.JSON")
file(REMOVE "${path}")
set(ENV{WHERRY_SPACE} emulated)
set(ENV{WHERRY_REPORT} " ${path} ")
execute_process(COMMAND "${PROGRAM}" launch COMMAND_ERROR_IS_FATAL ANY)

file(READ "${path}" report)
string(JSON bytes GET "${report}" uploads bytes)
string(JSON workunit GET "${report}" reasons 0 workunit)
if(NOT bytes EQUAL 4 OR NOT workunit STREQUAL "increment")
  message(FATAL_ERROR "This is not the report of one launch on four bytes:\n${report}")
endif()
