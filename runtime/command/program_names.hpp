#pragma once

#include <string_view>

#include "runtime/command/names.hpp"

namespace weft {

/// Scans source code in any language but the shell's for words that look like paths, the files that its
/// imports would load, and the environment variables that it reads. `extension` is the file's, such as `.py`.
Names names_in_program(std::string_view text, std::string_view extension = {});
/// The files that Python loads for a module such as `pkg.tool`.
std::vector<std::string> files_of_python_module(std::string_view module);

}  // namespace weft
