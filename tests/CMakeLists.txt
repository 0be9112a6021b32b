find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

weft_library(testing FOLDERS support PUBLIC weft::formats weft::os GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(weft_testing PRIVATE WEFT_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                                        PUBLIC WEFT_SOURCE="${PROJECT_SOURCE_DIR}")

weft_library(oracle PUBLIC weft::model)
weft_library(chaos PRIVATE weft::coordinator weft::formats weft::search)
add_subdirectory(fuzz)

add_custom_target(test_programs)

function(weft_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp)
  add_executable(${name}_tests ${sources})
  set_target_properties(${name}_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_compile_options(${name}_tests PRIVATE -O0)
  target_link_libraries(${name}_tests PRIVATE weft::testing GTest::gtest_main ${ARGN})
  add_dependencies(test_programs ${name}_tests)
endfunction()

weft_tests(formats weft::fuzz weft::search)
weft_tests(planner weft::analysis weft::tradeoff weft::simulator weft::learning weft::oracle weft::schedulers rapidcheck)
weft_tests(runtime weft::chaos weft::results weft::wire weft::output weft::store)
weft_tests(agent weft::transfer)
weft_tests(slurm weft::slurm)
weft_tests(client weft::recipes)
weft_tests(end_to_end weft::store)
weft_tests(cluster)
add_dependencies(end_to_end_tests weft)

foreach(suite formats planner runtime agent slurm client end_to_end)
  gtest_discover_tests(${suite}_tests DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endforeach()

# Also built in the tree, for the warnings and the linter.
add_library(library_example OBJECT ../contrib/examples/library/makespan.cpp)
target_link_libraries(library_example PRIVATE weft::planner)
add_executable(dock ../contrib/examples/client/dock.cpp)
set_target_properties(dock PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(dock PRIVATE weft::client)
add_dependencies(cluster_tests dock)
add_test(NAME Library.TheExampleBuildsOutsideTheTree COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build-library-example ${PROJECT_BINARY_DIR})

add_test(NAME Install.ThePackagesRunTheExample COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-packages ${PROJECT_BINARY_DIR})

# Where contrib/check has installed its packages.
if(EXISTS ${PROJECT_SOURCE_DIR}/report/page/node_modules)
  add_test(NAME Page.WorksInChromium COMMAND node ${PROJECT_SOURCE_DIR}/report/page/test/page.test.mjs)
  set_tests_properties(Page.WorksInChromium PROPERTIES TIMEOUT 300
                       ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()

# Each starts a test cluster with these flags, and runs the tests whose suite is named first.
function(weft_cluster_test suite)
  add_test(NAME Slurm.${suite}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cluster/on-cluster ${PROJECT_BINARY_DIR} ${suite} ${ARGN})
  set_tests_properties(Slurm.${suite} PROPERTIES LABELS "slurm;alone" RUN_SERIAL ON SKIP_RETURN_CODE 77 TIMEOUT 400)
endfunction()

if(SLURM_INCLUDE_DIR)
  weft_cluster_test(Sbatch)
  weft_cluster_test(Cluster)
  weft_cluster_test(UnequalCores --cores 4,2,1)
  weft_cluster_test(Binding --cores 2,2,2 --bind)
  weft_cluster_test(SpankAlone --plugins spank)
  weft_cluster_test(NoPlugins --plugins none)
  weft_cluster_test(Recovery)
  weft_cluster_test(Mosaic)
  weft_cluster_test(Shares --cores 2,2,2 --gpus 0,3,0 --bind)
  weft_cluster_test(Admin)
  # These mostly wait, and must stand up to a busy machine anyway.
  foreach(suite Soak TimeLimits Queue Reserved Jobs)
    weft_cluster_test(${suite})
  endforeach()
  weft_cluster_test(Remote --ssh --cores 2,2,2)
  foreach(suite Soak TimeLimits Queue Reserved Jobs Remote)
    set_tests_properties(Slurm.${suite} PROPERTIES RUN_SERIAL OFF COST 1000 LABELS slurm)
  endforeach()
endif()
