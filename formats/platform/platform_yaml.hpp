#pragma once

#include <string>
#include <string_view>

#include "weft/model/platform.hpp"

namespace weft::formats {

/// Throws a FileError that names `source`.
Platform parse_platform_yaml(std::string_view bytes, const std::string& source);

}  // namespace weft::formats
