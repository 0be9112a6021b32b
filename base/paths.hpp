#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace weft {

// A workflow's paths are relative to its folder if they lie inside it, and else absolute.

/// Gives the one normal spelling of a path, with no `./` or trailing slash. The folder itself is `.`.
std::string normal_path(const std::filesystem::path& folder, const std::string& path);
/// Whether the path is the folder or lies in it. Both must be normal paths.
bool is_within(std::string_view path, std::string_view folder);
/// Gives the path's folder, which is empty if the path is only a name.
std::string_view parent_of(std::string_view path);
/// Joins a folder and a name. An empty folder or `.` means the workflow's folder.
std::string path_in(std::string_view folder, std::string_view name);

/// This folder beside a workflow holds the images and conda environments that weft has made for it.
inline constexpr const char* kSoftwareFolder = ".weft-software";

}  // namespace weft
