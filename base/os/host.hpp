#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft::os {

/// Gives this host's name without the domain.
std::string host_name();
/// Identifies the running kernel. Processes with the same id can see each other's file locks.
std::string boot_id();
std::filesystem::path this_program();

std::optional<std::string> variable(const std::string& name);
/// Gives each variable as `NAME=value`.
std::vector<std::string> environment();

}  // namespace weft::os
