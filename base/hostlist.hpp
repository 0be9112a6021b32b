#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace weft {

/// Expands Slurm's notation for names, as in `old[01-08,12],gpu1`. Refuses more than `most` names.
std::vector<std::string> expand_hostlist(std::string_view list, std::size_t most);

/// The reverse, keeping the order.
std::string compress_hostlist(const std::vector<std::string>& names);

}  // namespace weft
