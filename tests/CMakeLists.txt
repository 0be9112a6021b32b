find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

weft_library(testing FOLDERS support PUBLIC weft::formats weft::os GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(weft_testing PRIVATE WEFT_BIN="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
                                        PUBLIC WEFT_SOURCE="${PROJECT_SOURCE_DIR}")

weft_library(oracle PUBLIC weft::model)
weft_library(chaos PRIVATE spdlog::spdlog weft::coordinator weft::formats weft::search weft::simulator)
add_subdirectory(fuzz)

add_custom_target(test_programs)
get_directory_property(weft_options COMPILE_OPTIONS)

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
weft_tests(runtime weft::coordinator weft::formats weft::search weft::output weft::store)
weft_tests(simulation weft::chaos)
# The linker would take this suite's unoptimized copies of the standard templates, which halve the speed.
set_property(TARGET simulation_tests PROPERTY COMPILE_OPTIONS ${weft_options})
weft_tests(agent weft::agent weft::transfer)
weft_tests(slurm weft::slurm)
weft_tests(client weft::recipes)
weft_tests(app weft::cli)
target_compile_definitions(app_tests PRIVATE WEFT_PROGRAM="$<TARGET_FILE:weft>")
add_dependencies(app_tests weft)
weft_tests(end_to_end weft::store)
weft_tests(cluster)
weft_tests(site)
add_dependencies(end_to_end_tests weft)

# The unit suites do not need the weft program. contrib/check also runs them under the sanitizers.
add_custom_target(unit_tests)
foreach(suite formats planner runtime simulation agent slurm client)
  add_dependencies(unit_tests ${suite}_tests)
  gtest_discover_tests(${suite}_tests DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300 LABELS unit)
endforeach()
foreach(suite app end_to_end)
  gtest_discover_tests(${suite}_tests DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endforeach()

# The examples are built in the tree too, so that the warnings and the linter cover them.
add_library(library_example OBJECT ../contrib/examples/library/makespan.cpp)
target_link_libraries(library_example PRIVATE weft::planner)
add_executable(dock ../contrib/examples/client/dock.cpp)
set_target_properties(dock PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(dock PRIVATE weft::client)
add_dependencies(cluster_tests dock)
add_test(NAME Library.TheExampleBuildsOutsideTheTree COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/build-library-example ${PROJECT_BINARY_DIR})

add_test(NAME Install.ThePackagesRunTheExample COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-packages ${PROJECT_BINARY_DIR})
if(SLURM_INCLUDE_DIR)
  add_test(NAME Install.ThePluginsBuildAloneAsCxx17
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-plugins ${PROJECT_BINARY_DIR} ${SLURM_INCLUDE_DIR})
endif()
if(CMAKE_GENERATOR STREQUAL Ninja)
  add_test(NAME Install.TheProductsTargetBuildsAllThatIsInstalled
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-products ${PROJECT_BINARY_DIR})
endif()

# This test needs the npm packages that contrib/check installs.
if(EXISTS ${PROJECT_SOURCE_DIR}/report/page/node_modules)
  add_test(NAME Page.WorksInChromium COMMAND node ${PROJECT_SOURCE_DIR}/report/page/test/page.test.mjs)
  set_tests_properties(Page.WorksInChromium PROPERTIES TIMEOUT 300
                       ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()

# These skip if Debian's Python packages are missing, except under contrib/check.
function(weft_python_test name mode)
  add_test(NAME Python.${name} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-python ${mode})
  set_tests_properties(Python.${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300 LABELS python
                       ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endfunction()

weft_python_test(ThePackageDrivesTheProgram tests)
weft_python_test(InstallsFromAWheel wheel)
weft_python_test(InstallsFromAGitUrl git)

# weft_cluster_test(SUITE[,SUITE...] ALONE|IN_PARALLEL [flags for test-cluster up...])
#
# Starts one test cluster, and runs these suites of cluster_tests or site_tests on it in order.
function(weft_cluster_test suites mode)
  add_test(NAME Slurm.${suites}
           COMMAND ${PROJECT_SOURCE_DIR}/tests/cluster/on-cluster ${PROJECT_BINARY_DIR} ${suites} ${ARGN})
  set_tests_properties(Slurm.${suites} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600)
  if(mode STREQUAL ALONE)
    set_tests_properties(Slurm.${suites} PROPERTIES LABELS "slurm;alone" RUN_SERIAL ON)
  else()
    # The high cost makes ctest start these long tests first.
    set_tests_properties(Slurm.${suites} PROPERTIES LABELS slurm COST 1000)
  endif()
endfunction()

if(SLURM_INCLUDE_DIR)
  # These measure the nodes or have short timeouts, so they need a quiet machine.
  weft_cluster_test(Measured,Recovery,Mosaic ALONE)
  # These spend most of their time waiting, and must pass on a busy machine.
  weft_cluster_test(Sbatch,Cluster,Admin IN_PARALLEL)
  # Two mpiruns on one node cannot share the firewall's ports.
  weft_cluster_test(Binding,Shares IN_PARALLEL --cores 2,2,2 --gpus 0,3,0 --bind --firewall off)
  weft_cluster_test(UnequalCores IN_PARALLEL --cores 4,2,1)
  weft_cluster_test(SpankAlone IN_PARALLEL --plugins spank)
  weft_cluster_test(NoPlugins IN_PARALLEL --plugins none)
  weft_cluster_test(Soak IN_PARALLEL)
  weft_cluster_test(TimeLimits IN_PARALLEL)
  weft_cluster_test(LongTasks,Signals IN_PARALLEL)
  weft_cluster_test(Jobs IN_PARALLEL)
  weft_cluster_test(Queue,Reserved IN_PARALLEL)
  weft_cluster_test(Remote IN_PARALLEL --ssh --cores 2,2,2)
  add_subdirectory(site)
endif()
