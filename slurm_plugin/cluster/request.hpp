#pragma once

#include <optional>
#include <set>
#include <string>

#include "weft/model/platform.hpp"
#include "weft/sbatch/command_line.hpp"

namespace weft::slurm {

/// What the user's own sbatch flags and SBATCH_* variables ask for. They always win over weft's choices.
struct Request {
  Request() = default;
  /// Throws an InputError for a flag that cannot go with a workflow.
  explicit Request(const sbatch::CommandLine& line);

  /// Whether a node has the features that --constraint asks for.
  bool admits(const Node& node) const;
  /// What the job would get of a node; empty if the node is too small.
  std::optional<Resources> share_of(const Node& node) const;
  /// Unless the user sized the job's cores, it takes its nodes whole.
  bool takes_whole_nodes() const { return !cores_per_node; }
  bool names_memory() const { return memory_per_node || memory_per_core; }

  /// Empty for the default.
  std::string partition;
  std::string constraint;
  std::vector<std::string> required_nodes;
  std::set<std::string> excluded_nodes;
  std::optional<std::size_t> min_nodes;
  std::optional<std::size_t> max_nodes;
  std::optional<int> total_cores;
  std::optional<int> cores_per_node;
  std::optional<Bytes> memory_per_node;
  std::optional<Bytes> memory_per_core;
  std::optional<Seconds> time_limit;
  /// A flag that limits the choice of nodes in a way that weft does not follow. Then Slurm must choose them.
  std::string unfollowed_flag;
  bool has_dependency = false;
  bool test_only = false;
  bool quiet = false;
};

/// Slurm's forms: minutes, M:S, H:M:S, D-H, D-H:M and D-H:M:S. Empty for no limit.
std::optional<Seconds> parse_time_limit(std::string_view text);

}  // namespace weft::slurm
