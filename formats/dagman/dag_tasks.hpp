#pragma once

#include <set>

#include "formats/dagman/node_files.hpp"
#include "formats/dagman/node_jobs.hpp"

namespace weft::formats {

/// Makes a workflow of a DAGMan file.
///
/// A node with one job is one task. A SUBDAG, or a node with several jobs, is a sub-workflow. If that has
/// scripts, retries or the like, each try at it is up to three tasks, and the node's own task exits as the
/// last try did.
class DagTasks {
 public:
  /// What a sub-DAG learns from the nodes around it.
  struct Outer {
    /// The node has left its retries to the sub-DAG.
    int retries = 0;
    /// The sub-DAG may have failed in an earlier try, whose finished nodes do not run again.
    bool is_retry = false;
  };

  /// Throws a FileError.
  DagTasks(const std::shared_ptr<const Origin>& origin, Outer outer);

  Workflow build() &&;

 private:
  DagTasks(std::shared_ptr<const Origin> origin, Outer outer, std::pair<Workflow, Dag> read);

  /// Leaves the outer node's retries to each node, so that a resume finds all results under one name. If that
  /// would give another result, the DAG becomes one node that is tried as a whole.
  void take_outer_retries();
  bool is_sub_workflow(TaskId id);
  Step step_for(const DagNode& node, const std::string& suffix) const;
  /// Gives the condition under which a node's tasks run.
  std::string unless_done(const DagNode& node) const;
  void set_node(TaskId id);
  /// Makes the task read the node's jobs or its DAG.
  void set_expansion(TaskId task, TaskId id, int earlier_tries, int retries);
  void add_tries(TaskId id);
  TaskId add_task(Step step, Rules rules, const std::filesystem::path& dir);
  void wire_nodes();
  void add_exit_task();

  std::shared_ptr<const Origin> origin_;
  Outer outer_;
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
