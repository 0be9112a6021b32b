weft_library(model model PUBLIC fmt::fmt)
weft_library(formats formats PUBLIC weft::model
  PRIVATE PkgConfig::yaml PkgConfig::cgraph pugixml::pugixml $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
weft_library(schedulers schedulers PUBLIC weft::model)
weft_library(search search PUBLIC weft::model PRIVATE weft::schedulers Threads::Threads)
weft_library(comparison comparison PUBLIC weft::search PRIVATE weft::schedulers)
weft_library(engine engine PUBLIC weft::model PRIVATE weft::schedulers)

# At -O2, GCC leaves the loops over nodes scalar.
target_compile_options(weft_schedulers PRIVATE $<$<CONFIG:Release>:-O3>)
# Its macros would leak into the other files of the unit.
set_source_files_properties(formats/dot_graph.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
