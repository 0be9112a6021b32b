#include "report/html/page_frame.hpp"

#include "report/html/page.hpp"
#include "report/html/page_texts.hpp"
#include "report/text/comparison.hpp"

namespace weft::report {

std::string page_around(const Json& data) {
  // A < could end the script element. It can only occur inside a JSON string, where it can be escaped.
  std::string safe;
  for (const char letter : dump(data, -1)) letter == '<' ? safe += "\\u003c" : safe += letter;
  std::string page = kPageHtml;
  const auto fill = [&](std::string_view mark, std::string_view text) {
    page.replace(page.find(mark), mark.size(), text);
  };
  // Fill in the last mark first, so that no mark is searched for in text that was filled in.
  fill("/* script */", kPageScript);
  fill("/* data */", safe);
  fill("/* style */", kPageStyle);
  return page;
}

std::string comparison_page(const Comparison& comparison) {
  return page_around(Json::object({{"comparison", Json::parse(comparison_json(comparison))}}));
}

}  // namespace weft::report
