#pragma once

#include <string>

#include "weft/model/platform.hpp"

// These write the same document in two syntaxes. weft can read either as a platform file.
namespace weft::report {

std::string platform_yaml(const Platform& platform);
std::string platform_json(const Platform& platform);

}  // namespace weft::report
