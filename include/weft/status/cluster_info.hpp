#pragma once

#include <optional>
#include <string>
#include <vector>

#include "weft/model/resources.hpp"

namespace weft {

struct PartitionInfo {
  std::string name;
  bool is_default = false;
  /// It is up, down, drain or inactive.
  std::string state;
  /// These limit one job, and are empty if there is no limit.
  std::optional<Seconds> max_time;
  std::optional<std::size_t> max_nodes;
};

struct NodeInfo {
  std::string name;
  std::vector<std::string> partitions;
  /// The state as sinfo abbreviates it: idle, mix, alloc, drain, down and so on.
  std::string state;
  /// The node will take jobs, now or once its present ones end.
  bool is_usable = false;
  Resources capacity;
  int free_cores = 0;
  std::vector<std::string> features;
  /// It is empty if weft has not measured the node.
  std::optional<double> speed;
};

/// A Slurm cluster as it is now.
struct ClusterInfo {
  std::string name;
  std::vector<PartitionInfo> partitions;
  std::vector<NodeInfo> nodes;

  /// Gives an empty string if there is no default.
  std::string default_partition() const {
    const auto found = std::ranges::find_if(partitions, &PartitionInfo::is_default);
    return found == partitions.end() ? "" : found->name;
  }
};

}  // namespace weft
