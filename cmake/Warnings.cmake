# Warnings for Wherry's own targets. They never reach its users.
function(wherry_enable_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra)
  if(WHERRY_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
endfunction()
