weft_library(cli FOLDERS commands commands/* console flags PUBLIC weft::app PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
target_compile_definitions(weft_cli PRIVATE WEFT_VERSION="${PROJECT_VERSION}")

set_source_files_properties(flags/flags.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(weft main/main.cpp)
target_link_libraries(weft PRIVATE weft::cli weft::shims)
install(TARGETS weft COMPONENT program)
add_dependencies(products weft)
