# Gives primtune::shared and primtune::static, and primtune::primtune for the one that
# BUILD_SHARED_LIBS asks for. The component mpi gives primtune::mpi.
include(CMakeFindDependencyMacro)
find_dependency(OpenCL)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/primtune-targets.cmake)

if("mpi" IN_LIST primtune_FIND_COMPONENTS)
    find_dependency(MPI COMPONENTS C)
    include(${CMAKE_CURRENT_LIST_DIR}/primtune-mpi-targets.cmake)
endif()

if(NOT TARGET primtune::primtune)
    add_library(primtune::primtune INTERFACE IMPORTED)
    if(BUILD_SHARED_LIBS)
        target_link_libraries(primtune::primtune INTERFACE primtune::shared)
    else()
        target_link_libraries(primtune::primtune INTERFACE primtune::static)
    endif()
endif()
