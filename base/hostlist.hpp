#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Expands Slurm's notation for node names, such as `old[01-08,12],gpu1`. Throws an InputError for a
/// malformed list, or for more than `most` names.
std::vector<std::string> expand_hostlist(std::string_view list, std::size_t most);

/// Writes the names in that notation, in the same order.
std::string compress_hostlist(const std::vector<std::string>& names);

}  // namespace weft
