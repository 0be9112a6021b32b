#pragma once

#include "planner/engine/engine.hpp"
#include "runtime/coordinator/outbox.hpp"
#include "runtime/growth/dynamic_workflow.hpp"
#include "runtime/journal/journal.hpp"
#include "runtime/results/recording/result_keeper.hpp"
#include "runtime/resume/task_numbering.hpp"

namespace weft {

/// What the coordinator's parts work on together. Every TaskId here is the engine's.
struct RunContext {
  const Costs& costs() const { return *engine.state().costs; }
  const RunStatus& status() const { return journal.status(); }
  const TaskStatus& status_of(TaskId task) const { return status().tasks[numbering.in_whole(task).index]; }
  const std::string& name_of(NodeId node) const { return costs().platform().nodes[node].name; }
  const std::string& path_of(FileId file) const { return costs().workflow().files[file].path; }

  /// Adds the record to the journal, with the present time.
  void record(journal::Record entry);
  void record_node_change(NodeId node, NodeState state, const std::string& why);
  /// Lists the task's latest attempt for the observer.
  void announce_attempt(TaskId task);

  DynamicWorkflow& workflow;
  ResultKeeper& results;
  Agents& agents;
  journal::Writer& journal;
  engine::Engine& engine;
  TaskNumbering numbering{workflow.rerun_decisions()};
  Outbox outbox;
  Seconds now{0};
  /// The attempts that the observer has yet to hear of, numbered as in the status.
  std::vector<Attempt> unannounced;
};

}  // namespace weft
