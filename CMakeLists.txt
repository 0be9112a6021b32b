cmake_minimum_required(VERSION 3.25)
project(weft VERSION 0.1.0 LANGUAGES CXX)

option(WEFT_TESTS "Build the tests and benchmarks" ON)
option(WEFT_PLUGINS "Build the Slurm plugins, if Slurm's headers are there" ON)
option(WEFT_WERROR "Treat compiler warnings as errors" OFF)
option(WEFT_FUZZ "Build the readers' libFuzzer targets, with Clang and sanitizers" OFF)
set(WEFT_SANITIZE "" CACHE STRING "What -fsanitize= gets; see CMakePresets.json")

# Third-party headers cost more than our code, for the compiler and the linter alike.
option(CMAKE_UNITY_BUILD "Compile each library as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${WEFT_WERROR})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
# Designated initialisers leave out the fields that keep their defaults.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
                    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # GCC bug 105329: a false alarm inside std::string
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Some releases of GCC miscompile valid code at -O2; cmake/gcc_aliasing_bug.cpp shows how, and names them.
  # A cross compiler cannot run the check, so it gets the workaround too.
  if(NOT CMAKE_CROSSCOMPILING AND NOT DEFINED WEFT_ALIASING_CHECK)
    try_run(WEFT_ALIASING_CHECK WEFT_ALIASING_CHECK_COMPILED SOURCES ${PROJECT_SOURCE_DIR}/cmake/gcc_aliasing_bug.cpp
            COMPILE_DEFINITIONS -O2)
  endif()
  if(NOT WEFT_ALIASING_CHECK EQUAL 0)
    message(STATUS "Using -fno-strict-aliasing to avoid a bug in this GCC")
    add_compile_options(-fno-strict-aliasing)
  endif()
endif()

if(WEFT_FUZZ)
  set(WEFT_SANITIZE address,undefined)
  add_compile_options(-fsanitize=fuzzer-no-link -Wno-deprecated-declarations)
endif()
if(WEFT_SANITIZE)
  add_compile_options(-g1 $<IF:$<CONFIG:Debug>,-O0,-O1> -fsanitize=${WEFT_SANITIZE} -fno-sanitize-recover=all
                      -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${WEFT_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Library.cmake)

# "weft/x.hpp" is the public header include/weft/x.hpp. Any other is included by its path in the repository.
set(WEFT_GENERATED ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${WEFT_GENERATED})
include_directories(include .)
include_directories(SYSTEM ${WEFT_GENERATED})

add_custom_target(products COMMENT "Built the program, the plugins and the libraries")

foreach(folder base planner formats slurm slurm_plugin runtime agent client report app shims cli)
  add_subdirectory(${folder})
endforeach()
include(cmake/Export.cmake)
include(cmake/Packaging.cmake)

if(WEFT_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
