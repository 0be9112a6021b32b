#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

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

/// One entry of a list of generic resources or of licences.
struct Gres {
  std::string name;
  std::string type;
  std::int64_t count = 1;

  std::string full_name() const { return type.empty() ? name : name + ':' + type; }
};

/// Reads `gpu:a100:2(S:0-1),nvme:50G` or `matlab@db:2`, as a user or Slurm writes it.
std::vector<Gres> parse_gres_list(std::string_view text);
/// Reads a count, which may end in K, M, G or T for powers of 1024.
std::int64_t parse_gres_count(std::string_view text);

}  // namespace weft::formats
