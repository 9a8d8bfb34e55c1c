# Read by cpack for each generator. A Debian package depends on the libraries that an archive bundles.
if(CPACK_GENERATOR STREQUAL "DEB")
    list(SUBLIST CPACK_INSTALL_CMAKE_PROJECTS 0 4 CPACK_INSTALL_CMAKE_PROJECTS)
endif()
