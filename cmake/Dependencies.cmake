# Finds what is required. All that is missing is reported in one go.
set(PRIMTUNE_HAS_REQUIRED TRUE)
find_package(Threads REQUIRED)

find_package(OpenCL QUIET)
if(NOT OpenCL_FOUND)
    primtune_missing(required "an OpenCL ICD loader and its headers" ocl-icd-opencl-dev)
    set(PRIMTUNE_HAS_REQUIRED FALSE)
endif()

# Makes the imported target found::<name>, if the library and its header are there.
function(primtune_find name need package)
    find_path(${name}_INCLUDE_DIR ${name}.h)
    find_library(${name}_LIBRARY ${name})
    if(${name}_INCLUDE_DIR AND ${name}_LIBRARY)
        add_library(found::${name} UNKNOWN IMPORTED)
        set_target_properties(found::${name} PROPERTIES
            IMPORTED_LOCATION ${${name}_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${${name}_INCLUDE_DIR})
        return()
    endif()
    primtune_missing(${need} ${name} ${package})
    if(need STREQUAL "required")
        set(PRIMTUNE_HAS_REQUIRED FALSE PARENT_SCOPE)
    endif()
endfunction()

primtune_find(hwloc required libhwloc-dev)
primtune_find(jansson required libjansson-dev)

if(PRIMTUNE_MPI)
    find_package(MPI QUIET COMPONENTS C)
    if(NOT MPI_C_FOUND OR NOT MPIEXEC_EXECUTABLE)
        primtune_missing(tests "MPI, for primtune-mpi" libopenmpi-dev openmpi-bin)
    endif()
endif()

if(PRIMTUNE_TESTS)
    primtune_find(cmocka tests libcmocka-dev)
    find_program(OCLGRIND oclgrind)
    if(NOT OCLGRIND)
        primtune_missing(tests "Oclgrind, to look for races" oclgrind)
    endif()

    # The first python3 on the path may not be the one that the system's packages serve.
    find_program(first_python python3 NO_CACHE)
    foreach(python ${first_python} /usr/bin/python3)
        execute_process(COMMAND ${python} -c "import numpy, jsonschema"
            RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
        if(NOT failed AND NOT PRIMTUNE_PYTHON)
            set(PRIMTUNE_PYTHON ${python})
        endif()
    endforeach()
    if(NOT PRIMTUNE_PYTHON)
        primtune_missing(tests "Python 3 with NumPy and jsonschema" python3-numpy python3-jsonschema)
    endif()
endif()
