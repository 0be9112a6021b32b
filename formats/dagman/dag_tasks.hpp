#pragma once

#include <set>

#include "formats/dagman/node_files.hpp"
#include "formats/dagman/node_jobs.hpp"

namespace weft::formats {

/// Makes a workflow of a DAGMan file.
///
/// A node with one job is one task. A SUBDAG, or a node with several jobs, is a sub-workflow. If that has a
/// PRE or POST script, each try at it is three tasks, and the node's own task succeeds if one try does.
class DagTasks {
 public:
  /// Each node's retries are repeated as often as the SUBDAG around it has retries. Throws a FileError.
  DagTasks(const std::shared_ptr<const Origin>& origin, int outer_retries);

  Workflow build() &&;

 private:
  DagTasks(std::shared_ptr<const Origin> origin, int outer_retries, std::pair<Workflow, Dag> read);

  bool is_sub_workflow(TaskId id);
  Step step_for(const DagNode& node, const std::string& suffix) const;
  void set_node(TaskId id);
  /// Makes the task read the node's jobs or its DAG.
  void set_expansion(TaskId task, TaskId id, int earlier_tries, int retries);
  void add_tries(TaskId id);
  TaskId add_part(const DagNode& node, Step step, Rules rules);
  void wire_nodes();
  /// ABORT-DAG-ON in a sub-DAG must stop only that DAG, so that gets a run of its own.
  Workflow as_nested_run();

  std::shared_ptr<const Origin> origin_;
  int outer_retries_;
  Workflow workflow_;
  Dag dag_;
  NodeFiles files_{workflow_, *origin_};
  Wiring wiring_;
  /// For each node, the task that waits for its parents.
  PerTask<TaskId> first_parts_;
  /// These could clash with the names of the parts of other nodes.
  std::set<std::string> names_with_plus_;
};

}  // namespace weft::formats
