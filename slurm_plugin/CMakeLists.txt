# What the program and the plugins both know of sbatch. It uses the standard library alone.
weft_library(sbatch sbatch)
set_target_properties(weft_sbatch PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)

weft_export(sbatch)
weft_library(cluster cluster PUBLIC weft::formats weft::tradeoff weft::os weft::sbatch)

# The program carries these scripts, so that it is one file wherever it is put.
foreach(tool srun task-prolog with-job-id without-job)
  file(READ cluster/tools/${tool} ${tool})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS cluster/tools/${tool})
endforeach()
configure_file(cluster/tool_texts.hpp.in ${PROJECT_BINARY_DIR}/generated/tools/tool_texts.hpp @ONLY)
target_include_directories(weft_cluster PRIVATE ${PROJECT_BINARY_DIR}/generated/tools)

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
  target_link_libraries(${name}_weft PRIVATE weft::sbatch)
  target_link_options(${name}_weft PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
  install(TARGETS ${name}_weft LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft COMPONENT plugins)
  add_dependencies(products ${name}_weft)
endfunction()

weft_plugin(spank)
weft_plugin(job_submit)
# Every sbatch and srun loads it, and loading libstdc++ would add a quarter to their time.
target_link_options(spank_weft PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections,-z,noseparate-code)
