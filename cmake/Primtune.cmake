# Helpers for the CMakeLists.txt files.

# Notes something that was not found. `need` is required, tests or optional, and the Debian packages
# that supply it follow. ./quickstart reads missing.txt, and installs from it.
file(WRITE ${PROJECT_BINARY_DIR}/missing.txt "")
function(primtune_missing need what)
    list(JOIN ARGN " " packages)
    file(APPEND ${PROJECT_BINARY_DIR}/missing.txt "${need}|${what}|${packages}\n")
    if(need STREQUAL "required")
        message(SEND_ERROR "Not found: ${what} (on Debian and Ubuntu: ${packages})")
    else()
        message(STATUS "Left out: ${what} (on Debian and Ubuntu: ${packages})")
    endif()
endfunction()

# One target a folder. It sees only the headers of the targets that follow its name, which keeps
# includes pointing one way.
function(primtune_folder name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "USES")
    if(name STREQUAL "kernels")
        file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.c)
    else()
        file(GLOB sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${name}/*.c)
    endif()
    add_library(pt_${name} OBJECT EXCLUDE_FROM_ALL ${sources})
    set_target_properties(pt_${name} PROPERTIES C_VISIBILITY_PRESET hidden)
    target_include_directories(pt_${name} PUBLIC ${PROJECT_SOURCE_DIR}/${name})
    target_link_libraries(pt_${name} PUBLIC ${arg_USES})
    target_compile_options(pt_${name} PRIVATE ${PRIMTUNE_WARNINGS})
endfunction()

# Sets `result` to a generated C file whose `table` holds the files that match `pattern` in the
# folders, under their names from there.
function(primtune_embed result table pattern)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE ${folder} ${folder}/${pattern})
        foreach(name IN LISTS names)
            list(APPEND entries "${name}=${folder}/${name}")
            list(APPEND paths "${folder}/${name}")
        endforeach()
    endforeach()
    set(output ${CMAKE_CURRENT_BINARY_DIR}/${table}.c)
    set(script ${PROJECT_SOURCE_DIR}/cmake/embed.cmake)
    add_custom_command(OUTPUT ${output} DEPENDS ${paths} ${script} VERBATIM
        COMMAND ${CMAKE_COMMAND} -DTABLE=${table} -DOUTPUT=${output} "-DFILES=${entries}" -P ${script})
    set(${result} ${output} PARENT_SCOPE)
endfunction()

# Makes the target `name`: pt_variants and pt_sources for all that is in the folders. Sets
# <name>_VARIANTS to their names, as primitive/variant.
function(primtune_variant_table name)
    foreach(folder IN LISTS ARGN)
        file(GLOB_RECURSE files CONFIGURE_DEPENDS ${folder}/*.c)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
        foreach(file IN LISTS files)
            file(STRINGS ${file} lines REGEX "^const pt_variant pt_")
            foreach(line IN LISTS lines)
                string(REGEX MATCH "pt_variant (pt_([a-z]+)_([a-z0-9_]+))" line "${line}")
                string(APPEND declarations "extern const pt_variant ${CMAKE_MATCH_1};\n")
                string(APPEND rows "    &${CMAKE_MATCH_1},\n")
                string(REPLACE "_" "-" variant "${CMAKE_MATCH_2}/${CMAKE_MATCH_3}")
                list(APPEND variants ${variant})
            endforeach()
        endforeach()
    endforeach()
    file(CONFIGURE OUTPUT pt_variants.c CONTENT
        "#include \"variant.h\"\n\n${declarations}\nconst pt_variant *const pt_variants[] = {\n${rows}    NULL,\n};\n")
    primtune_embed(sources pt_sources *.cl ${ARGN})
    add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/pt_variants.c ${sources})
    set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET hidden)
    target_link_libraries(${name} PRIVATE pt_kernels)
    set(${name}_VARIANTS ${variants} PARENT_SCOPE)
endfunction()
