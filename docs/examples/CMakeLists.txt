# A project of its own. It uses an installed primtune or, given -DPRIMTUNE_URL=..., fetches one.
cmake_minimum_required(VERSION 3.21)
project(examples C)

if(PRIMTUNE_URL)
    include(FetchContent)
    FetchContent_Declare(primtune GIT_REPOSITORY ${PRIMTUNE_URL} GIT_TAG main)
    FetchContent_MakeAvailable(primtune)
else()
    find_package(primtune 0.1 REQUIRED)
endif()

foreach(example sort bounds)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE primtune::primtune)
endforeach()

if(WITH_MPI)
    find_package(primtune 0.1 REQUIRED COMPONENTS mpi)
    add_executable(cluster cluster.c)
    target_link_libraries(cluster PRIVATE primtune::mpi)
endif()
