weft_library(corpus PUBLIC weft::formats)

function(weft_bench name)
  file(GLOB sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_bench ${sources})
  set_target_properties(${name}_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name}_bench PRIVATE weft::corpus weft::simulator ${ARGN})
endfunction()

weft_bench(planner weft::oracle weft::os weft::schedulers)
target_compile_definitions(planner_bench PRIVATE WEFT_PROGRAM="$<TARGET_FILE:weft>")
add_dependencies(planner_bench weft)

pkg_check_modules(simgrid IMPORTED_TARGET simgrid)
if(simgrid_FOUND)
  weft_bench(simgrid weft::os PkgConfig::simgrid)
endif()

find_library(PAGMO pagmo)
if(PAGMO)
  weft_bench(pareto weft::tradeoff ${PAGMO})
  target_compile_definitions(pareto_bench PRIVATE WEFT_CLOUDS="${PROJECT_SOURCE_DIR}/contrib/examples/platforms/three-clouds.yaml")
endif()
