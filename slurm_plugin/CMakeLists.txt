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
  target_link_libraries(${name}_weft PRIVATE weft::slurm_syntax)
  target_link_options(${name}_weft PRIVATE LINKER:--version-script=${exports} LINKER:--as-needed)
  install(TARGETS ${name}_weft LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}/weft COMPONENT plugins)
  add_dependencies(products ${name}_weft)
endfunction()

weft_plugin(spank)
weft_plugin(job_submit)
# Every sbatch and srun loads it, and loading libstdc++ would add a quarter to their time.
target_link_options(spank_weft PRIVATE -static-libstdc++ -static-libgcc LINKER:--gc-sections,-z,noseparate-code)
