weft_library(model model PUBLIC fmt::fmt)
weft_library(formats formats PUBLIC weft::model
  PRIVATE weft::sbatch PkgConfig::yaml PkgConfig::cgraph pugixml::pugixml $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
weft_library(schedulers schedulers PUBLIC weft::model)
weft_library(search search PUBLIC weft::model PRIVATE weft::schedulers Threads::Threads)
weft_library(engine engine PUBLIC weft::model PRIVATE weft::schedulers)
weft_library(simulator simulator PUBLIC weft::engine weft::search PRIVATE weft::schedulers)
weft_library(tradeoff tradeoff PUBLIC weft::simulator PRIVATE weft::schedulers)
weft_library(learning learning PUBLIC weft::model PRIVATE PkgConfig::xxhash)
weft_library(resume resume PUBLIC weft::model)
weft_library(growth growth PUBLIC weft::resume PRIVATE weft::formats)
weft_library(analysis analysis PUBLIC weft::model PRIVATE weft::simulator)
weft_library(comparison comparison PUBLIC weft::simulator PRIVATE weft::schedulers)

# At -O2, GCC leaves the loops over nodes scalar.
target_compile_options(weft_schedulers PRIVATE $<$<CONFIG:Release>:-O3>)
# Its macros would leak into the other files of the unit.
set_source_files_properties(formats/dot_graph.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# The library for other programs: find_package(weft), and weft::planner.
add_library(weft_planner INTERFACE)
add_library(weft::planner ALIAS weft_planner)
target_link_libraries(weft_planner INTERFACE weft::comparison weft::formats weft::search weft::tradeoff)
target_compile_features(weft_planner INTERFACE cxx_std_20)
weft_export(planner model formats schedulers search engine simulator comparison tradeoff)

file(GLOB model_headers RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} model/*.hpp)
weft_install_headers(${model_headers} formats/formats.hpp formats/yaml_writer.hpp search/planner.hpp
                     engine/commands.hpp simulator/simulator.hpp simulator/prediction.hpp comparison/compare.hpp
                     tradeoff/pareto.hpp tradeoff/front.hpp)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(weftConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT weftTargets NAMESPACE weft:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)
install(FILES ../cmake/weftConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/weftConfigVersion.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/weft)

