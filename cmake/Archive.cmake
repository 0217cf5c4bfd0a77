# `cpack` packs what `cmake --install` would install, as an archive that works wherever it is unpacked.

set(CPACK_GENERATOR TGZ)
set(CPACK_PACKAGE_FILE_NAME "wherry-${PROJECT_VERSION}-${wherry_backend}-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.[^/]*$" "/\\.git/" "^${PROJECT_SOURCE_DIR}/build/" "^${PROJECT_BINARY_DIR}/")
set(CPACK_VERBATIM_VARIABLES ON)
include(CPack)
