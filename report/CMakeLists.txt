weft_library(report FOLDERS text data html PUBLIC weft::analysis weft::tradeoff PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(weft_report PRIVATE WEFT_VERSION="${PROJECT_VERSION}")

# The page's scripts share one scope, in this order.
set(scripts format dom chart lanes gantt timeline graph run_charts allocations run comparison pareto scaling main)
list(TRANSFORM scripts REPLACE ".+" "page/\\0.js")
list(JOIN scripts , scripts)
weft_embed(report/html/page_texts.hpp weft::report kPageHtml=page/page.html kPageStyle=page/page.css kPageScript=${scripts})
