#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace weft::os {

std::vector<std::string_view> log_level_names();

/// Turns logging off until `log_to_file`. By default spdlog writes to standard output, which is for results.
void log_nowhere();
void log_to_file(const std::filesystem::path& file, const std::string& level);

}  // namespace weft::os
