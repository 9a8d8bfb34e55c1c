cmake_minimum_required(VERSION 3.21)
project(primtune VERSION 0.1.0 LANGUAGES C
    DESCRIPTION "OpenCL benchmark and autotuner for reduce, scan, pack and sort")

option(PRIMTUNE_PEERS "Build the peers whose libraries are found" ${PROJECT_IS_TOP_LEVEL})
option(PRIMTUNE_CUB "Among the peers, build CUB where there is an nvcc" ON)
option(PRIMTUNE_MPI "Build primtune-mpi and its library, where MPI is found" ${PROJECT_IS_TOP_LEVEL})
option(PRIMTUNE_TESTS "Build the tests, where cmocka is found" ${PROJECT_IS_TOP_LEVEL})
option(PRIMTUNE_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# One search path for both trees. CMake would pad the build tree's with the current directory.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=120 CL_USE_DEPRECATED_OPENCL_1_1_APIS)
# Callbacks have fixed signatures, so unused parameters are expected.
set(PRIMTUNE_WARNINGS -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wno-unused-parameter
    $<$<BOOL:${PRIMTUNE_WERROR}>:-Werror>)

include(GNUInstallDirs)
include(cmake/Primtune.cmake)
include(cmake/Dependencies.cmake)
if(PRIMTUNE_PEERS)
    add_subdirectory(suites/peers)
endif()
if(NOT PRIMTUNE_HAS_REQUIRED)
    return()
endif()

primtune_folder(base USES found::jansson m)
primtune_folder(kernels USES pt_base OpenCL::OpenCL)
primtune_folder(runtime USES pt_kernels found::hwloc Threads::Threads)
primtune_folder(results USES pt_base)
primtune_folder(suites USES pt_runtime pt_results ${CMAKE_DL_LIBS})
primtune_folder(tuner USES pt_suites)
primtune_folder(export USES pt_suites)
primtune_folder(explain USES pt_suites)
primtune_folder(cli USES pt_tuner pt_export pt_explain)
primtune_variant_table(pt_table ${PROJECT_SOURCE_DIR}/kernels)
# The program knows the applications too.
set(PRIMTUNE_PROGRAM_VARIANTS ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_SOURCE_DIR}/suites/apps)
primtune_variant_table(pt_program_table ${PRIMTUNE_PROGRAM_VARIANTS})

primtune_embed(builtin_suites pt_builtin_suites *.json ${PROJECT_SOURCE_DIR}/suites/builtin)
target_sources(pt_suites PRIVATE ${builtin_suites})
primtune_embed(report_styles pt_report_styles *.css ${PROJECT_SOURCE_DIR}/results)
target_sources(pt_results PRIVATE ${report_styles})
primtune_embed(host_sources pt_host_sources *.[ch]
    ${PROJECT_SOURCE_DIR}/base ${PROJECT_SOURCE_DIR}/kernels ${PROJECT_SOURCE_DIR}/runtime)
target_sources(pt_export PRIVATE ${host_sources})

# The baselines and the oracle are optimised in every kind of build.
set(baseline_flags -O3)
file(GLOB baselines suites/serial_*.c suites/oracle*.c suites/apps/*.c)
set_source_files_properties(${baselines} suites/generate.c suites/host_subject.c
    PROPERTIES COMPILE_OPTIONS ${baseline_flags})
set_source_files_properties(suites/machine.c PROPERTIES COMPILE_DEFINITIONS
    "PT_VERSION=\"${PROJECT_VERSION}\";PT_BASELINE_FLAGS=\"${baseline_flags}\";PT_COMPILER=\"${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}\"")

# All of the program but its commands, its main and its table of variants.
set(PRIMTUNE_PROGRAM_PARTS pt_base pt_kernels pt_runtime pt_results pt_suites pt_tuner pt_export pt_explain)

include(cmake/Library.cmake)
if(MPI_C_FOUND AND PRIMTUNE_MPI)
    add_subdirectory(mpi)
endif()
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

add_executable(primtune cli/main.c)
target_link_libraries(primtune PRIVATE ${PRIMTUNE_PROGRAM_PARTS} pt_cli pt_program_table)

include(cmake/Bundle.cmake)

if(PRIMTUNE_TESTS AND TARGET found::cmocka)
    enable_testing()
    add_subdirectory(tests)
endif()
