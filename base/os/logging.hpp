#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace weft::os {

std::vector<std::string_view> log_level_names();

/// Until `log_to_file`, since spdlog's own default is standard output, which is for results.
void log_nowhere();
void log_to_file(const std::filesystem::path& file, const std::string& level);

}  // namespace weft::os
