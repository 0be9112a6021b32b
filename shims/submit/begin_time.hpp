#pragma once

#include <ctime>
#include <string>

namespace weft::shims {

/// Reads the value of --begin. Both times count seconds since 1970. Throws an InputError.
double parse_begin_time(const std::string& text, std::time_t now);

}  // namespace weft::shims
