#pragma once

#include <string>
#include <vector>

#include "base/os/files.hpp"

// These expand a pattern as base/pattern.hpp describes. What cannot be read does not match.
namespace weft::os {

std::vector<Path> matches_of(const Path& pattern);
/// Like `matches_of`, within a folder whose own name is taken literally.
std::vector<Path> matches_in(const Path& folder, const std::string& pattern);
/// Like `matches_in`, but gives one string. Each match is spelt as in the pattern and followed by a NUL.
std::string list_matches(const Path& folder, const std::string& pattern);

}  // namespace weft::os
