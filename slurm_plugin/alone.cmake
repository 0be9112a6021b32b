# What the top-level project gives the plugins, for when they are built without it.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
# This is where the portable program looks for them, also on systems that have a lib64.
set(CMAKE_INSTALL_LIBDIR lib CACHE STRING "The plugins are installed in its subfolder weft")
add_custom_target(products)

find_path(SLURM_INCLUDE_DIR slurm/spank.h DOC "Folder that holds Slurm's slurm/ headers")
if(NOT EXISTS "${SLURM_INCLUDE_DIR}/slurm/spank.h")
  message(FATAL_ERROR "Slurm's headers were not found. Install slurm-devel or libslurm-dev, or add "
                      "-DSLURM_INCLUDE_DIR=FOLDER, where FOLDER holds slurm/spank.h.")
endif()

include_directories(..)
file(GLOB syntax_sources CONFIGURE_DEPENDS ../slurm/syntax/*.cpp)
add_library(weft_slurm_syntax STATIC ${syntax_sources})
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 9.1)
  target_link_libraries(weft_slurm_syntax PUBLIC stdc++fs)
endif()
