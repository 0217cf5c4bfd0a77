# Settles whether wherry::sparse is built, and sets wherry_has_sparse to true or false.

string(TOUPPER "${WHERRY_SPARSE}" wherry_sparse_choice)
set(wherry_has_sparse false)
if(WHERRY_SPARSE)
  list(PREPEND CMAKE_MODULE_PATH "${CMAKE_CURRENT_LIST_DIR}")
  find_package(WherryKLU QUIET)
  list(POP_FRONT CMAKE_MODULE_PATH)
  if(WherryKLU_FOUND)
    set(wherry_has_sparse true)
  elseif(wherry_sparse_choice STREQUAL "AUTO")
    message(STATUS "Wherry: no SuiteSparse was found, so wherry::sparse is left out")
  else()
    message(FATAL_ERROR "WHERRY_SPARSE is on, but SuiteSparse's KLU was not found. Install it "
      "(libsuitesparse-dev on Debian), or add its prefix to CMAKE_PREFIX_PATH.")
  endif()
endif()
