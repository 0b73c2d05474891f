# The Debian package that `cpack` makes. It holds the program without the library.

set(CPACK_GENERATOR DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} program /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The wafersim authors")
set(CPACK_PACKAGE_DESCRIPTION
    "It moves real data through routers and processing elements, checks the\nresults, and predicts cycles and bandwidth.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, gtkwave, slurm-client")
include(CPack)
