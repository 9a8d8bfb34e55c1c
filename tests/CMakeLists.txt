# Labels: host (no device), device, oclgrind, and the optional mpi, rusticl, intel, ptx and fpga.
set(PRIMTUNE_INTEL_OPENCL "" CACHE FILEPATH "libintelocl.so, for the tests with real sub-groups")
set(PRIMTUNE_FPGA_EMULATOR "" CACHE FILEPATH "libintelocl_emu.so, for the tests on an emulated FPGA")
set(PRIMTUNE_T4_SCHEMA "" CACHE FILEPATH "Kernel Tuner's results-schema.json")

primtune_variant_table(pt_faulty_table ${PRIMTUNE_PROGRAM_VARIANTS} ${CMAKE_CURRENT_SOURCE_DIR}/faulty)
target_sources(pt_faulty_table PRIVATE faulty/faults.c)
add_executable(primtune-faulty ${PROJECT_SOURCE_DIR}/cli/main.c)
target_link_libraries(primtune-faulty PRIVATE ${PRIMTUNE_PROGRAM_PARTS} pt_cli pt_faulty_table)

add_executable(nvidia-source tools/nvidia_source.c)
target_link_libraries(nvidia-source PRIVATE pt_base pt_kernels pt_runtime pt_table)

add_library(disguise MODULE tools/disguise.c)
target_link_libraries(disguise PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})

add_library(layer MODULE tools/layer.c)
target_include_directories(layer PRIVATE ${OpenCL_INCLUDE_DIR})

add_executable(offline-compile tools/offline_compile.c)
target_link_libraries(offline-compile PRIVATE pt_base pt_kernels pt_runtime pt_table)

# The tests build these again, as a user would. Here they are for the compiler's and linter's eyes.
foreach(example sort bounds)
    add_executable(example-${example} ${PROJECT_SOURCE_DIR}/docs/examples/${example}.c)
    target_link_libraries(example-${example} PRIVATE primtune::primtune)
endforeach()

add_executable(benchmark-calls ${PROJECT_SOURCE_DIR}/benchmarks/calls.c)
target_link_libraries(benchmark-calls PRIVATE primtune::primtune ${CMAKE_DL_LIBS})

# The tests keep their built kernels to themselves, and see no profile of the user's.
set(cache ${CMAKE_CURRENT_BINARY_DIR}/cache)
set(environment
    PRIMTUNE=$<TARGET_FILE:primtune> PRIMTUNE_FAULTY=$<TARGET_FILE:primtune-faulty>
    PRIMTUNE_PROFILE= PRIMTUNE_CACHE_DIR=${cache}/primtune XDG_CACHE_HOME=${cache}
    POCL_CACHE_DIR=${cache}/pocl OCLGRIND=${OCLGRIND} CPACK=${CMAKE_CPACK_COMMAND}
    DISGUISE=$<TARGET_FILE:disguise> LAYER=$<TARGET_FILE:layer> OFFLINE_COMPILE=$<TARGET_FILE:offline-compile>
    CMAKE=${CMAKE_COMMAND} CC=${CMAKE_C_COMPILER} T4_SCHEMA=${PRIMTUNE_T4_SCHEMA}
    OPENCL_INCLUDE=${OpenCL_INCLUDE_DIR} OPENCL_LIBRARY=${OpenCL_LIBRARY}
    PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR} PYTHONDONTWRITEBYTECODE=1)

function(primtune_test name label)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "COMMAND;ENVIRONMENT")
    add_test(NAME ${name} COMMAND ${arg_COMMAND})
    set_tests_properties(${name} PROPERTIES
        LABELS ${label} TIMEOUT 600 ENVIRONMENT "${environment};${arg_ENVIRONMENT}")
endfunction()

function(python_test name label target)
    primtune_test(${name} ${label} COMMAND ${PRIMTUNE_PYTHON} -m unittest -v ${target} ENVIRONMENT ${ARGN})
endfunction()

add_custom_target(host-tests)
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} host/*.c device/*.c)
foreach(source IN LISTS programs)
    string(REGEX MATCH "^([a-z]+)/([a-z_]+)" name ${source})
    set(label ${CMAKE_MATCH_1})
    set(program ${label}-${CMAKE_MATCH_2})
    add_executable(${program} ${source})
    target_include_directories(${program} PRIVATE .)
    target_compile_definitions(${program} PRIVATE TESTS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(${program} PRIVATE ${PRIMTUNE_PROGRAM_PARTS} found::cmocka)
    if(label STREQUAL "host")
        target_link_libraries(${program} PRIVATE pt_table)
        add_dependencies(host-tests ${program})
    else()
        target_link_libraries(${program} PRIVATE pt_faulty_table)
    endif()
    primtune_test(${name} ${label} COMMAND ${program})
endforeach()

target_link_options(device-failures PRIVATE
    LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup,--wrap=realpath,--wrap=free)
set_property(TEST device/failures APPEND PROPERTY ENVIRONMENT OPENCL_LAYERS=$<TARGET_FILE:layer>)
set_property(TEST device/twins APPEND PROPERTY ENVIRONMENT "POCL_DEVICES=pthread pthread")

if(NOT PRIMTUNE_PYTHON)
    return()
endif()

if(TARGET primtune-mpi AND MPIEXEC_EXECUTABLE)
    add_subdirectory(mpi)
endif()

foreach(name run commands faults tune bundle compare report export install explain)
    python_test(cli/${name} device test_${name})
endforeach()

foreach(name Answers BadInput Trials)
    python_test(apps/${name} device test_apps.${name})
endforeach()

python_test(cli/fpga device test_fpga.Flow)
if(PRIMTUNE_FPGA_EMULATOR)
    python_test(fpga/emulator fpga test_fpga.Emulator OCL_ICD_VENDORS=${PRIMTUNE_FPGA_EMULATOR})
endif()

foreach(variant IN LISTS pt_table_VARIANTS)
    python_test(native/${variant} device test_variants.Native VARIANT=${variant})
    if(OCLGRIND)
        python_test(oclgrind/${variant} oclgrind test_variants.Oclgrind VARIANT=${variant})
        python_test(matrix/${variant} oclgrind test_variants.Matrix VARIANT=${variant})
    endif()
    if(PRIMTUNE_INTEL_OPENCL)
        python_test(intel/${variant} intel test_variants.Subgroups
            VARIANT=${variant} OCL_ICD_VENDORS=${PRIMTUNE_INTEL_OPENCL})
    endif()
endforeach()

if(OCLGRIND)
    python_test(gpu/traffic oclgrind test_gpu_evidence.Traffic)
endif()

find_library(RUSTICL NAMES libRusticlOpenCL.so.1)
if(RUSTICL)
    python_test(rusticl rusticl test_rusticl OCL_ICD_VENDORS=${RUSTICL} RUSTICL_ENABLE=llvmpipe)
endif()

find_program(PTXAS ptxas HINTS /usr/local/cuda/bin)
find_program(PTX_CLANG clang-15)
find_file(LIBCLC nvptx64--nvidiacl.bc PATHS /usr/lib/clc)
if(PTXAS AND PTX_CLANG AND LIBCLC)
    python_test(gpu/ptx ptx test_gpu_evidence.Ptx
        NVIDIA_SOURCE=$<TARGET_FILE:nvidia-source> PTXAS=${PTXAS} CLANG=${PTX_CLANG} LIBCLC=${LIBCLC})
endif()
