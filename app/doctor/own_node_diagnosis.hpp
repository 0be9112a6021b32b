#pragma once

#include "app/doctor/finding.hpp"

namespace weft::app {

/// What the checks of one node must know of the site and the job.
struct NodeQuestions {
  /// These two are Slurm's TmpFS and PluginDir.
  std::string tmp_fs;
  std::string plugin_dir;
  /// All nodes should see this folder.
  std::string shared_folder;
  /// The job has GPUs on this node.
  bool has_gpus = false;
};

/// Checks the disks, the memory and the GPUs of this node, from inside a step like that of the agents.
std::vector<Finding> diagnose_this_node(const NodeQuestions& questions);

enum class Visibility : std::uint8_t { at_once, after_refresh, hidden };
/// Looks for a file that another host may just have made.
Visibility visibility_of(const std::string& file);

}  // namespace weft::app
