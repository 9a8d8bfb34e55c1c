# libprimtune_mpi, and primtune-mpi.
file(GLOB library_sources CONFIGURE_DEPENDS library/*.c)
add_library(pt_cluster OBJECT ${library_sources})
target_include_directories(pt_cluster PUBLIC library)
target_link_libraries(pt_cluster PUBLIC pt_runtime MPI::MPI_C)
target_compile_options(pt_cluster PRIVATE ${PRIMTUNE_WARNINGS})

# It uses libprimtune's insides, which the shared library hides, so it is static.
add_library(primtune_mpi STATIC $<TARGET_OBJECTS:pt_cluster>)
target_link_libraries(primtune_mpi PUBLIC primtune_static MPI::MPI_C)
set_target_properties(primtune_mpi PROPERTIES EXPORT_NAME mpi ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_library(primtune::mpi ALIAS primtune_mpi)
configure_file(library/primtune_mpi.h ${PROJECT_BINARY_DIR}/include/primtune_mpi.h COPYONLY)
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

file(GLOB program_sources CONFIGURE_DEPENDS *.c methods/*.c)
add_library(pt_mpi OBJECT ${program_sources})
target_include_directories(pt_mpi PUBLIC .)
target_link_libraries(pt_mpi PUBLIC pt_cli pt_cluster)
target_compile_options(pt_mpi PRIVATE ${PRIMTUNE_WARNINGS})
primtune_variant_table(pt_mpi_table ${PRIMTUNE_PROGRAM_VARIANTS} ${CMAKE_CURRENT_SOURCE_DIR}/methods)

add_executable(primtune-mpi)
target_link_libraries(primtune-mpi PRIVATE ${PRIMTUNE_PROGRAM_PARTS} pt_cli pt_cluster pt_mpi pt_mpi_table)
set_target_properties(primtune-mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# A cluster has an MPI of its own, so these are installed, and left out of the archive and the package.
install(TARGETS primtune-mpi COMPONENT mpi)
install(TARGETS primtune_mpi EXPORT primtune-mpi-targets COMPONENT mpi)
install(EXPORT primtune-mpi-targets NAMESPACE primtune:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/primtune COMPONENT mpi)
install(FILES library/primtune_mpi.h TYPE INCLUDE COMPONENT mpi)
