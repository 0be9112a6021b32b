#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace weft {

// A workflow's paths are relative to its folder if they lie inside it, and else absolute.

/// One spelling for each path, with no `./` or trailing slash. The folder itself is `.`.
std::string normal_path(const std::filesystem::path& folder, const std::string& path);
/// Whether the path is the folder or lies in it. Both are normal.
bool is_within(std::string_view path, std::string_view folder);
/// Empty for a path with no folder before its name.
std::string_view parent_of(std::string_view path);
/// The path of `name` in a folder, which is empty or `.` for the workflow's own.
std::string path_in(std::string_view folder, std::string_view name);
/// The part of a pattern that every match starts with.
std::string_view fixed_start_of(std::string_view pattern);

}  // namespace weft
