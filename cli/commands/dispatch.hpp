#pragma once

#include <string>
#include <vector>

namespace weft::cli {

/// Runs the subcommand that the arguments name, and gives the exit status.
int dispatch(const std::vector<std::string>& arguments);

}  // namespace weft::cli
