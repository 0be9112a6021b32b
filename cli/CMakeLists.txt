weft_library(cli FOLDERS commands console flags ../app/*
  PUBLIC weft::model
  PRIVATE weft::agent weft::slurm weft::coordinator weft::formats weft::output weft::report weft::comparison
          weft::recipes weft::store spdlog::spdlog CLI11::CLI11 nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
target_compile_definitions(weft_cli PRIVATE WEFT_VERSION="${PROJECT_VERSION}" WEFT_PLUGIN_FOLDER="${CMAKE_INSTALL_LIBDIR}/weft")

set_source_files_properties(flags/flags.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(weft main/main.cpp)
target_link_libraries(weft PRIVATE weft::cli)
install(TARGETS weft COMPONENT program)
add_dependencies(products weft)
