weft_library(formats FOLDERS . * PUBLIC weft::model
  PRIVATE weft::slurm_syntax PkgConfig::yaml PkgConfig::cgraph pugixml::pugixml csv::csv
          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
weft_embed(formats/software/prepare_text.hpp weft::formats kPrepareSoftware=software/prepare-software)
# Graphviz's macros would leak into the other files of the unit.
set_source_files_properties(syntax/dot_graph.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
