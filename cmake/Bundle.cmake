# `cpack` makes a relocatable archive: the program, the peers, and every library that they need but
# the C library and the drivers. It runs on a GPU host with no network and no development packages.
set_target_properties(primtune PROPERTIES INSTALL_RPATH "$ORIGIN/../lib/primtune")
# The older kind of path also serves the libraries that the bundled ones need.
target_link_options(primtune PRIVATE LINKER:--disable-new-dtags)

install(TARGETS primtune RUNTIME_DEPENDENCY_SET bundled RUNTIME DESTINATION bin)
# Drivers are loaded into the process, and need the host's own C++ library.
install(RUNTIME_DEPENDENCY_SET bundled DESTINATION lib/primtune COMPONENT bundle EXCLUDE_FROM_ALL
    PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|cuda)\\.so")
install(PROGRAMS cmake/primtune-survey DESTINATION bin)
install(FILES README.md LICENSE DESTINATION share/doc/primtune)

set(CPACK_GENERATOR TGZ)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_FILE_NAME primtune-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};primtune;ALL;/" "${PROJECT_BINARY_DIR};primtune;bundle;/")
if(PROJECT_IS_TOP_LEVEL)
    include(CPack)
endif()
