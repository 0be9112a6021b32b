#pragma once

#include <string>
#include <vector>

#include "base/os/files.hpp"

namespace weft::app {

/// Writes a small working project into the folder, and gives the names of its files. Throws an InputError,
/// and writes nothing, if one of them exists.
std::vector<std::string> write_starter_project(const os::Path& folder);

}  // namespace weft::app
