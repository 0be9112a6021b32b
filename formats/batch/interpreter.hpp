#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft::formats {

/// Reads a script's #! line as the kernel does: a program, and at most one argument. It gives nothing if
/// there is no such line, or if that names no program.
std::vector<std::string> interpreter_of(std::string_view script);

}  // namespace weft::formats
