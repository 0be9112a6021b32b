weft_library(app FOLDERS *
  PUBLIC weft::agent weft::slurm weft::coordinator weft::formats weft::report weft::comparison weft::recipes weft::store
  PRIVATE weft::output spdlog::spdlog PkgConfig::zstd ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_compile_definitions(weft_app PRIVATE WEFT_VERSION="${PROJECT_VERSION}" WEFT_PLUGIN_FOLDER="${CMAKE_INSTALL_LIBDIR}/weft")
weft_embed(app/project/starter_texts.hpp weft::app kStarterFlow=project/starter/flow.yaml
  kStarterSamples=project/starter/samples.csv kStarterWarp=project/starter/warp.txt kStarterWeft=project/starter/weft.txt)
