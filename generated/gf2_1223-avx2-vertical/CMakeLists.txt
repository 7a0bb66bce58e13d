cmake_minimum_required(VERSION 3.16)
project(gf2_1223 LANGUAGES C)

add_library(gf2_1223
    gf2_1223_arrays.c
    gf2_1223_batch.c
    gf2_1223_bytes.c
    gf2_1223_constants.c
    gf2_1223_encoding.c
    gf2_1223_field.c
    gf2_1223_hash.c
    gf2_1223_pairing.c
    gf2_1223_passes.c
    gf2_1223_points.c
    gf2_1223_threads.c
    gf2_1223_vfe.c
    gf2_1223_wiping.c
    gf2_1223_x1_field.c
    gf2_1223_x1_groups.c
    gf2_1223_x1_pairing.c
    gf2_1223_x4_field.c
    gf2_1223_x4_groups.c
    gf2_1223_x4_pairing.c
)
add_library(gf2_1223::gf2_1223 ALIAS gf2_1223)
target_include_directories(gf2_1223 PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>")
target_compile_features(gf2_1223 PRIVATE c_std_99)
# The soname's number is a checksum of the interface: other options give types of other sizes.
set_target_properties(gf2_1223 PROPERTIES POSITION_INDEPENDENT_CODE ON SOVERSION 32618)

# Unoptimised intrinsics are many times slower, and a project with no build type would get them.
if(NOT CMAKE_C_FLAGS MATCHES "-O")
    target_compile_options(gf2_1223 PRIVATE "$<$<CONFIG:>:-O2>")
endif()

set(config "")
option(GF2_1223_NO_THREADS "Leave threads out of gf2_1223" OFF)
if(GF2_1223_NO_THREADS)
    target_compile_definitions(gf2_1223 PUBLIC GF2_1223_NO_THREADS)
else()
    find_package(Threads REQUIRED)
    target_link_libraries(gf2_1223 PRIVATE Threads::Threads)
    set(config "include(CMakeFindDependencyMacro)\nfind_dependency(Threads)\n")
endif()

# A shared library exports the public functions alone.
if(BUILD_SHARED_LIBS AND (WIN32 OR CYGWIN))
    target_sources(gf2_1223 PRIVATE gf2_1223.def)
elseif(BUILD_SHARED_LIBS)
    # A list of exports cannot show what a project's flags or its preset have hidden.
    set_target_properties(gf2_1223 PROPERTIES C_VISIBILITY_PRESET default)
    target_compile_options(gf2_1223 PRIVATE -fvisibility=default)
    set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports")
    file(STRINGS gf2_1223.def names REGEX "^    ")
    if(APPLE)
        string(REPLACE "    " "_" names "${names}")
        string(REPLACE ";" "\n" names "${names}")
        file(WRITE "${exports}" "${names}\n")
        target_link_options(gf2_1223 PRIVATE "LINKER:-exported_symbols_list,${exports}")
    else()
        file(WRITE "${exports}" "{ global: ${names}; local: *; };\n")
        target_link_options(gf2_1223 PRIVATE "LINKER:--version-script=${exports}")
    endif()
endif()

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}" is_top)
option(GF2_1223_INSTALL "Install gf2_1223, for find_package" ${is_top})
if(GF2_1223_INSTALL)
    include(GNUInstallDirs)
    set(package "${CMAKE_INSTALL_LIBDIR}/cmake/gf2_1223")
    file(WRITE "${CMAKE_CURRENT_BINARY_DIR}/package/gf2_1223Config.cmake"
        "${config}include(\"\${CMAKE_CURRENT_LIST_DIR}/gf2_1223Targets.cmake\")\n")
    install(TARGETS gf2_1223 EXPORT gf2_1223Targets INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(FILES gf2_1223.h DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
    install(EXPORT gf2_1223Targets NAMESPACE gf2_1223:: DESTINATION "${package}")
    install(FILES "${CMAKE_CURRENT_BINARY_DIR}/package/gf2_1223Config.cmake" DESTINATION "${package}")
endif()

# Only as the top project, so that add_subdirectory brings nothing but the library.
if(is_top)
    if(NOT CMAKE_BUILD_TYPE)
        set(CMAKE_BUILD_TYPE Release)
    endif()
    enable_testing()
    foreach(program selftest bench)
        add_executable(gf2_1223_${program} tests/${program}.c)
        target_compile_features(gf2_1223_${program} PRIVATE c_std_99)
        target_link_libraries(gf2_1223_${program} PRIVATE gf2_1223)
    endforeach()
    if(BUILD_SHARED_LIBS)
        # The benchmark also times routines that a shared library hides.
        set_target_properties(gf2_1223_bench PROPERTIES EXCLUDE_FROM_ALL ON)
    endif()
    add_test(NAME selftest COMMAND gf2_1223_selftest)
endif()
