primtune_variant_table(pt_mpi_faulty_table
    ${PRIMTUNE_PROGRAM_VARIANTS} ${PROJECT_SOURCE_DIR}/mpi/methods ${PROJECT_SOURCE_DIR}/tests/faulty)
target_sources(pt_mpi_faulty_table PRIVATE ../faulty/faults.c)
add_executable(primtune-mpi-faulty)
target_link_libraries(primtune-mpi-faulty PRIVATE ${PRIMTUNE_PROGRAM_PARTS} pt_cli pt_cluster pt_mpi pt_mpi_faulty_table)

add_executable(mpi-library library.c)
add_executable(mpi-seating seating.c ${PROJECT_SOURCE_DIR}/mpi/seating.c)
foreach(program mpi-library mpi-seating)
    target_include_directories(${program} PRIVATE .. ${PROJECT_SOURCE_DIR}/mpi ${PROJECT_SOURCE_DIR}/cli)
    target_link_libraries(${program} PRIVATE ${PRIMTUNE_PROGRAM_PARTS} pt_cluster pt_table found::cmocka)
endforeach()

add_executable(example-cluster ${PROJECT_SOURCE_DIR}/docs/examples/cluster.c)
target_link_libraries(example-cluster PRIVATE primtune::mpi)

# Open MPI asks for leave to run as root, as CI may, and to put several ranks on a core.
list(APPEND environment MPIEXEC=${MPIEXEC_EXECUTABLE}
    PRIMTUNE_MPI=$<TARGET_FILE:primtune-mpi> PRIMTUNE_MPI_FAULTY=$<TARGET_FILE:primtune-mpi-faulty>
    OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_mpi_yield_when_idle=1)

primtune_test(mpi/seating mpi COMMAND mpi-seating)
primtune_test(mpi/example mpi COMMAND ${MPIEXEC_EXECUTABLE} -n 3 $<TARGET_FILE:example-cluster>)
set_tests_properties(mpi/example PROPERTIES PASS_REGULAR_EXPRESSION "rank 2 has the keys 2000 to 2999")
python_test(mpi/fleet mpi test_mpi.Fleet)
python_test(mpi/failures mpi test_mpi.Failures)
foreach(ranks 1 2 3 4 7)
    primtune_test(mpi/library/${ranks} mpi COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:mpi-library>)
    python_test(mpi/commands/${ranks} mpi test_mpi.Distributed RANKS=${ranks})
    if(ranks GREATER 1) # one rank fills the program cache for the rest
        set_tests_properties(mpi/library/${ranks} PROPERTIES DEPENDS mpi/library/1 RESOURCE_LOCK memory)
        set_tests_properties(mpi/commands/${ranks} PROPERTIES DEPENDS mpi/commands/1)
    endif()
endforeach()
