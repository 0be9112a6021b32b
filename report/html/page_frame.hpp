#pragma once

#include "report/data/json_text.hpp"

namespace weft::report {

/// Wraps the data in the page's HTML, style and script.
std::string page_around(const Json& data);

}  // namespace weft::report
