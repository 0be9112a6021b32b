#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft::formats {

// These give the local files, folders and patterns that software is made from, besides the file that
// describes it. Paths start from `folder`. They give nothing if that file cannot be read yet.

/// `source` is an Apptainer definition file or an address.
std::optional<std::vector<std::string>> files_of_image(const std::filesystem::path& folder,
                                                       const std::string& source);
/// Follows pip's requirements and constraints from a conda environment file.
std::optional<std::vector<std::string>> files_of_environment(const std::filesystem::path& folder,
                                                             const std::string& source);

}  // namespace weft::formats
