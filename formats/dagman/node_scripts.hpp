#pragma once

#include <filesystem>
#include <map>

#include "formats/dagman/dagman_node.hpp"

namespace weft::formats {

/// The coordinator gives each try at a node a new number.
inline constexpr const char* kCluster = "$WEFT_CONDOR_CLUSTER";

/// Writes the commands for a node's PRE and POST scripts, with DAGMan's macros filled in.
class NodeScripts {
 public:
  /// The node must outlive it. `retry` is a shell expression.
  NodeScripts(const DagNode& node, std::filesystem::path folder, std::string retry)
      : node_(&node), folder_(std::move(folder)), retry_(std::move(retry)) {}

  /// Joins PRE, the job and POST into one command, so that a retry repeats them all.
  std::string around(const std::string& job) const;
  /// These are for a node whose jobs are tasks of their own.
  std::string pre_alone() const;
  std::string post_alone() const;

 private:
  /// The command leaves the script's exit status in $weft_script.
  std::string run(const NodeScript& script, const std::map<std::string, std::string>& of_jobs) const;

  const DagNode* node_;
  std::filesystem::path folder_;
  std::string retry_;
};

}  // namespace weft::formats
