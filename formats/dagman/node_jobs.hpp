#pragma once

#include "formats/dagman/dagman_node.hpp"
#include "formats/dagman/node_files.hpp"
#include "formats/dagman/node_scripts.hpp"

namespace weft::formats {

/// One try at a node: its macros, and the commands that follow from them.
class NodeJobs {
 public:
  /// The arguments must outlive it. Without `earlier_tries`, the node's tries are the attempts of one task.
  NodeJobs(const Dag& dag, TaskId id, const Origin& origin, std::optional<int> earlier_tries = std::nullopt);

  const NodeScripts& scripts() const { return scripts_; }
  /// Whether the node has one job, which can share a task with its scripts and its retries.
  bool fits_one_task(const SubmitFile& submit) const;
  /// Makes the step and the task run the whole node, with its scripts.
  void put_in_one_task(NodeFiles& files, Step& step, Task& task) const;
  /// Gives what a task needs in order to add a task for each of the node's jobs. Each is a copy of `model`.
  DeferredExpansion expansion(const NodeFiles::Content& file, const Step& model) const;

 private:
  std::string submit_command(const SubmitFile& submit, NodeFiles& files, Step& step) const;
  std::string script_command(const NodeFiles::Content& file, NodeFiles& files, Step& step, Task& task) const;

  const DagNode* node_;
  const ResourceLimits* concurrency_limits_;
  const Origin* origin_;
  std::string retry_;
  SubmitFile::Context context_;
  NodeScripts scripts_;
};

}  // namespace weft::formats
