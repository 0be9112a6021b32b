#pragma once

#include "report/data/json_text.hpp"

namespace weft::report {

/// The page's HTML, style and script, around the data that it shows.
std::string page_around(const Json& data);

}  // namespace weft::report
