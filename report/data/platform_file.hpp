#pragma once

#include <string>

#include "weft/model/platform.hpp"

// One document in two syntaxes. Either can be read back as a platform.
namespace weft::report {

std::string platform_yaml(const Platform& platform);
std::string platform_json(const Platform& platform);

}  // namespace weft::report
