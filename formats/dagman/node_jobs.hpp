#pragma once

#include "formats/dagman/dagman_node.hpp"
#include "formats/dagman/node_files.hpp"
#include "formats/dagman/node_scripts.hpp"

namespace weft::formats {

/// The start of a command that runs the nodes of a DAG one after another, inside one task.
inline constexpr const char* kNestedRun = R"(exec "$WEFT_PROGRAM" run --agents 1 --cores "$WEFT_CORES" -- )";

/// One try at a node: its macros, and the commands that follow from them.
class NodeJobs {
 public:
  /// The arguments must outlive it. `earlier_tries` counts those that are other tasks. The retries of this
  /// one's own task are added when it runs.
  NodeJobs(const Dag& dag, TaskId id, const Origin& origin, int earlier_tries);

  const SubmitFile::Context& context() const { return context_; }
  const NodeScripts& scripts() const { return scripts_; }
  /// Makes the step and the task run the whole node, with its scripts, and its jobs one after another.
  void put_in_one_task(NodeFiles& files, Step& step, Task& task) const;
  /// Gives what a task needs in order to add a task for each of the node's jobs. Each is a copy of `model`.
  DeferredExpansion expansion(const NodeFiles::Content& file, const Step& model) const;

 private:
  std::string submit_command(const SubmitFile& submit, NodeFiles& files, Step& step,
                             std::size_t& count) const;
  std::string script_command(const NodeFiles::Content& file, NodeFiles& files, Step& step, Task& task) const;

  const DagNode* node_;
  const Origin* origin_;
  std::string retry_;
  std::string cluster_;
  SubmitFile::Context context_;
  NodeScripts scripts_;
};

}  // namespace weft::formats
