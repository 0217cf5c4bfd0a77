# Settles whether the program `wherry` is built, and sets wherry_has_cli to true or false.

string(TOUPPER "${WHERRY_CLI}" wherry_cli_choice)
set(wherry_has_cli false)
if(WHERRY_CLI)
  find_package(CLI11 2 CONFIG QUIET)
  if(CLI11_FOUND)
    set(wherry_has_cli true)
  elseif(wherry_cli_choice STREQUAL "AUTO")
    message(STATUS "Wherry: the program wherry needs CLI11, so it is left out")
  else()
    message(FATAL_ERROR "WHERRY_CLI is on, but CLI11 2 was not found. Install it "
      "(libcli11-dev on Debian), or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
endif()
