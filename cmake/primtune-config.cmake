# Gives primtune::shared and primtune::static, and primtune::primtune for the one that
# BUILD_SHARED_LIBS asks for.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/primtune-targets.cmake)

if(NOT TARGET primtune::primtune)
    add_library(primtune::primtune INTERFACE IMPORTED)
    if(BUILD_SHARED_LIBS)
        target_link_libraries(primtune::primtune INTERFACE primtune::shared)
    else()
        target_link_libraries(primtune::primtune INTERFACE primtune::static)
    endif()
endif()
