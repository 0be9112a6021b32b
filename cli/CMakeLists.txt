weft_library(cli .
  PUBLIC weft::model
  PRIVATE weft::agent weft::cluster weft::coordinator weft::formats weft::output weft::report weft::schedulers
          weft::store CLI11::CLI11)
target_compile_definitions(weft_cli PRIVATE WEFT_VERSION="${PROJECT_VERSION}")

add_executable(weft main/main.cpp)
target_link_libraries(weft PRIVATE weft::cli)
install(TARGETS weft)
