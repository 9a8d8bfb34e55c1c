# libprimtune, shared and static, and what finds it once it is installed.
include(CMakePackageConfigHelpers)

foreach(kind shared static)
    string(TOUPPER ${kind} KIND)
    add_library(primtune_${kind} ${KIND}
        $<TARGET_OBJECTS:pt_base> $<TARGET_OBJECTS:pt_kernels> $<TARGET_OBJECTS:pt_runtime> $<TARGET_OBJECTS:pt_table>)
    target_link_libraries(primtune_${kind} PUBLIC OpenCL::OpenCL PRIVATE
        $<BUILD_INTERFACE:${hwloc_LIBRARY}> $<BUILD_INTERFACE:${jansson_LIBRARY}>
        $<INSTALL_INTERFACE:hwloc> $<INSTALL_INTERFACE:jansson> Threads::Threads m)
    target_include_directories(primtune_${kind} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    set_target_properties(primtune_${kind} PROPERTIES OUTPUT_NAME primtune EXPORT_NAME ${kind})
    add_library(primtune::${kind} ALIAS primtune_${kind})
endforeach()
set_target_properties(primtune_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

if(BUILD_SHARED_LIBS)
    add_library(primtune::primtune ALIAS primtune_shared)
else()
    add_library(primtune::primtune ALIAS primtune_static)
endif()

# A folder of their own keeps the private headers, with their common names, out of a user's sight.
set(public_headers runtime/primtune.h base/primtune_types.h)
foreach(header IN LISTS public_headers)
    cmake_path(GET header FILENAME name)
    configure_file(${header} include/${name} COPYONLY)
endforeach()

if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(primtune_shared primtune_static PROPERTIES EXCLUDE_FROM_ALL TRUE)
    return()
endif()

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/primtune)
file(RELATIVE_PATH up_to_prefix /${CMAKE_INSTALL_LIBDIR}/pkgconfig /)
configure_file(cmake/primtune.pc.in primtune.pc @ONLY)
write_basic_package_version_file(primtune-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS primtune_shared primtune_static EXPORT primtune-targets)
install(EXPORT primtune-targets NAMESPACE primtune:: DESTINATION ${package_folder})
install(FILES cmake/primtune-config.cmake ${PROJECT_BINARY_DIR}/primtune-config-version.cmake DESTINATION ${package_folder})
install(FILES ${PROJECT_BINARY_DIR}/primtune.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${public_headers} TYPE INCLUDE)
