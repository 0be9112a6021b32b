weft_library(report . PUBLIC weft::analysis weft::tasks weft::tradeoff PRIVATE nlohmann_json::nlohmann_json)

# The page's scripts share one scope, in this order.
set(scripts format dom chart lanes gantt timeline graph run_charts run comparison pareto scaling main)
list(TRANSFORM scripts APPEND .js)
foreach(file page.html page.css ${scripts})
  file(READ page/${file} text)
  cmake_path(GET file EXTENSION kind)
  string(APPEND page${kind} "${text}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${file})
endforeach()
configure_file(page_texts.hpp.in ${PROJECT_BINARY_DIR}/generated/page/page_texts.hpp @ONLY)
target_include_directories(weft_report PRIVATE ${PROJECT_BINARY_DIR}/generated/page)
target_compile_definitions(weft_report PRIVATE WEFT_VERSION="${PROJECT_VERSION}")
