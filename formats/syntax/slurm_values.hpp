#pragma once

#include <optional>
#include <string>
#include <utility>

#include "weft/base/units.hpp"

// The values of sbatch's options. Each throws an InputError.
namespace weft::formats {

/// Reads minutes, M:S, H:M:S, D-H, D-H:M and D-H:M:S. Returns nothing for no limit.
std::optional<Seconds> parse_time_limit(std::string_view text);
Bytes parse_slurm_memory(const std::string& text);
int parse_positive(const std::string& text);
/// Reads `2` or `2-4`.
std::pair<int, int> parse_node_range(const std::string& text);
/// Counts the GPUs in a list like `gpu:a100:2(S:0-1),nic:1`.
int count_gpus(std::string_view resources);

}  // namespace weft::formats
