#pragma once

#include "planner/engine/engine.hpp"
#include "runtime/coordinator/outbox.hpp"
#include "runtime/coordinator/whole_run.hpp"
#include "runtime/growth/dynamic_workflow.hpp"
#include "runtime/journal/journal.hpp"
#include "runtime/results/recording/result_keeper.hpp"
#include "runtime/resume/task_numbering.hpp"

namespace weft {

/// What the coordinator's parts work on together. Every TaskId here is the engine's.
struct RunContext {
  const Costs& costs() const { return *engine.state().costs; }
  const TaskStatus& status_of(TaskId task) const { return whole.task(numbering.in_whole(task)); }
  const std::string& name_of(NodeId node) const { return costs().platform().nodes[node].name; }
  const std::string& path_of(FileId file) const { return costs().workflow().files[file].path; }
  /// The task must be running.
  const results::Began& open_attempt(TaskId task) const {
    return results.open_attempt(numbering.in_whole(task));
  }

  /// Adds the record to the journal, with the present time.
  void record(journal::Record entry);
  void record_forecast(Seconds makespan);
  void record_node_change(NodeId node, NodeState state, const std::string& why);
  /// Lists the task's latest attempt for the observer.
  void announce_attempt(TaskId task) { whole.note_attempt(numbering.in_whole(task)); }

  DynamicWorkflow& workflow;
  ResultKeeper& results;
  Agents& agents;
  journal::Writer& journal;
  engine::Engine& engine;
  TaskNumbering numbering{workflow.rerun_decisions()};
  WholeRun whole{workflow.whole(), journal};
  Outbox outbox;
  Seconds now{0};
  /// A script that is running will take this long, though the engine does not know all its jobs yet.
  Seconds least_forecast{0};
};

}  // namespace weft
