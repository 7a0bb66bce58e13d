# etagen_add_library(NAME OPTION...)
#
# Adds a static library NAME, also known as NAME::NAME, which etagen generates with the prefix NAME
# and the command line's OPTIONs. The build runs etagen again when they, etagen or the file of
# --formulas change.
#
#     etagen_add_library(b163 --field 2^163 --isa portable)
#     target_link_libraries(program PRIVATE b163::b163)
#
# ETAGEN_EXECUTABLE is the command to run.

cmake_policy(VERSION 3.16)

function(etagen_add_library name)
    find_program(ETAGEN_EXECUTABLE etagen)
    if(NOT ETAGEN_EXECUTABLE)
        message(FATAL_ERROR "etagen was not found. Install it, or set ETAGEN_EXECUTABLE.")
    endif()
    if(NOT name MATCHES "^[A-Za-z][A-Za-z0-9_]*$")
        message(FATAL_ERROR "The first argument is the library's prefix: a C identifier.")
    endif()
    if(NOT CMAKE_C_COMPILER_LOADED)
        message(FATAL_ERROR "etagen_add_library compiles C. Add C to project()'s languages.")
    endif()
    string(TOLOWER ";${ARGN};" options)
    if(options MATCHES ";(--prefix[;=]|--output[;=]|-o)")
        message(FATAL_ERROR "etagen_add_library sets --prefix and --output. Leave them out.")
    endif()
    if(CMAKE_CROSSCOMPILING AND (NOT options MATCHES ";--isa[;=]" OR options MATCHES "[;=]native;"))
        message(FATAL_ERROR "A cross build needs an --isa other than native, such as portable.")
    endif()

    set(folder "${CMAKE_CURRENT_BINARY_DIR}/etagen/${name}")
    _etagen_own_files(inputs)
    # A file of formulas is found from the source folder, and is an input too.
    string(REPLACE "--formulas=" "--formulas;" arguments "${ARGN}")
    list(FIND arguments --formulas place)
    list(LENGTH arguments length)
    math(EXPR place "${place} + 1")
    if(place GREATER 0 AND place LESS length)
        list(GET arguments ${place} formulas)
        get_filename_component(formulas "${formulas}" ABSOLUTE)
        list(APPEND arguments --formulas "${formulas}")
        list(APPEND inputs "${formulas}")
    endif()
    set(command "${ETAGEN_EXECUTABLE}" generate ${arguments} --prefix ${name} -o "${folder}" --force)
    if(options MATCHES ";--emit[;=](nasm|peachpy);")
        _etagen_add_while_configuring()
    else()
        _etagen_add_as_build_step()
    endif()
endfunction()

function(_etagen_own_files result)
    execute_process(COMMAND "${ETAGEN_EXECUTABLE}" cmake-module --folders
        OUTPUT_VARIABLE folders OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "${ETAGEN_EXECUTABLE} does not run: ${status}")
    endif()
    string(REGEX REPLACE "\r?\n" ";" folders "${folders}")
    set(patterns "")
    foreach(folder IN LISTS folders)
        list(APPEND patterns "${folder}/*.py" "${folder}/*.j2" "${folder}/*.h" "${folder}/*.inc")
    endforeach()
    file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
    set(${result} "${files}" PARENT_SCOPE)
endfunction()

# CMake must know the sources before they exist, and an amalgamation's name is known.
function(_etagen_add_as_build_step)
    set(sources "${folder}/${name}.c" "${folder}/${name}.h")
    add_custom_command(OUTPUT ${sources} DEPENDS ${inputs} VERBATIM
        COMMAND ${command} --amalgamate
        COMMAND "${CMAKE_COMMAND}" -E touch ${sources}
        COMMENT "Generating ${name} with etagen")
    add_library(${name} STATIC ${sources})
    add_library(${name}::${name} ALIAS ${name})
    target_include_directories(${name} PUBLIC "$<BUILD_INTERFACE:${folder}>")
    target_compile_features(${name} PRIVATE c_std_99)
    set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON LINKER_LANGUAGE C)

    string(TOUPPER "${name}_NO_THREADS" no_threads)
    if(NOT ${no_threads})
        find_package(Threads)
    endif()
    if(Threads_FOUND AND NOT ${no_threads})
        target_link_libraries(${name} PRIVATE Threads::Threads)
    else()
        target_compile_definitions(${name} PUBLIC ${no_threads})
    endif()
endfunction()

# Assembly cannot be amalgamated, so only the bundle itself can list its sources.
function(_etagen_add_while_configuring)
    execute_process(COMMAND ${command} OUTPUT_QUIET ERROR_VARIABLE error RESULT_VARIABLE status)
    if(NOT status EQUAL 0)
        message(FATAL_ERROR "etagen did not generate ${name}. ${error}")
    endif()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
    set(BUILD_SHARED_LIBS OFF)
    add_subdirectory("${folder}" "${folder}-build")
endfunction()
