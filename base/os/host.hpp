#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace weft::os {

/// Without the domain.
std::string host_name();
/// The IPv4 address of each interface that is up, loopback last. $WEFT_INTERFACE may name one to keep to.
std::vector<std::string> host_addresses();
/// Names the running kernel: processes that share it see each other's locks.
std::string boot_id();
std::filesystem::path this_program();

std::optional<std::string> variable(const std::string& name);
/// As `NAME=value`.
std::vector<std::string> environment();

}  // namespace weft::os
