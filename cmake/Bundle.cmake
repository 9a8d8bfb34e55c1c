# `cpack` makes a relocatable archive: the program, the peers, and every library that they need but
# the C library and the drivers. It runs on a GPU host with no network and no development packages.
# `cpack -G DEB` makes a Debian package.
set_target_properties(primtune PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/primtune")
# The older kind of path also serves the libraries that the bundled ones need.
target_link_options(primtune PRIVATE LINKER:--disable-new-dtags)

install(TARGETS primtune RUNTIME_DEPENDENCY_SET bundled RUNTIME DESTINATION bin)
# Drivers are loaded into the process, and need the host's own C++ library.
install(RUNTIME_DEPENDENCY_SET bundled DESTINATION lib/primtune COMPONENT bundle EXCLUDE_FROM_ALL
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|cuda)\\.so")
install(PROGRAMS cmake/primtune-survey DESTINATION bin)
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)

add_custom_command(TARGET primtune POST_BUILD BYPRODUCTS primtune.1 primtune.bash
    COMMAND primtune --man > primtune.1 COMMAND primtune --completion > primtune.bash)
install(FILES ${PROJECT_BINARY_DIR}/primtune.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/primtune.bash RENAME primtune
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME primtune-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};primtune;Unspecified;/" "${PROJECT_BINARY_DIR};primtune;bundle;/")
set(CPACK_PROJECT_CONFIG_FILE ${PROJECT_SOURCE_DIR}/cmake/per_generator.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The primtune project")
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, ocl-icd-libopencl1 | libopencl1, libhwloc15, libjansson4")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "opencl-icd, ocl-icd-opencl-dev, libhwloc-dev, libjansson-dev, libtbb12, libhwy1")
include(CPack)
