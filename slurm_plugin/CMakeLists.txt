# The plugins also build alone, with `cmake -S slurm_plugin`. That must work with Rocky Linux 8's CMake 3.20 and GCC 8.5,
# and may need only this folder, slurm/syntax and Slurm's headers.
cmake_minimum_required(VERSION 3.20...3.25)
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  project(weft_plugins LANGUAGES CXX)
  include(alone.cmake)
endif()

if(NOT SLURM_INCLUDE_DIR)
  message(STATUS "Slurm's headers were not found: building weft without its plugins")
  return()
endif()

# Slurm's own symbols come from the program that loads the plugin.
function(weft_plugin name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_library(${name}_weft MODULE ${sources})
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(${name}_weft PROPERTIES PREFIX "" LINK_DEPENDS ${exports})
  target_include_directories(${name}_weft SYSTEM PRIVATE ${SLURM_INCLUDE_DIR})
  target_link_libraries(${name}_weft PRIVATE weft_slurm_syntax)
  target_link_options(${name}_weft PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
  install(TARGETS ${name}_weft LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft COMPONENT plugins)
  add_dependencies(products ${name}_weft)
endfunction()

weft_plugin(spank)
weft_plugin(job_submit)

# Every sbatch and srun loads it, and loading libstdc++ would add a quarter to their time. Red Hat's compiler comes
# without the static library.
include(CheckLinkerFlag)
check_linker_flag(CXX -static-libstdc++ WEFT_HAS_STATIC_LIBSTDCXX)
if(WEFT_HAS_STATIC_LIBSTDCXX)
  target_link_options(spank_weft PRIVATE -static-libstdc++ -static-libgcc)
else()
  message(STATUS "With the package libstdc++-static, sbatch and srun would load spank_weft.so sooner")
endif()
target_link_options(spank_weft PRIVATE LINKER:--gc-sections,-z,noseparate-code)
