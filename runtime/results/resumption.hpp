#pragma once

#include <memory>

#include "runtime/growth/splice.hpp"
#include "runtime/results/decisions.hpp"

namespace weft {

/// The starting point of a run: its workflow, expanded as far as the valid results allow, and the decision
/// about each task.
class Resumption {
 public:
  /// It expands the workflow in place, and passes each fragment to `admit`.
  Resumption(
      std::shared_ptr<Workflow> workflow, const Workspace& workspace, const TaskResults::Scope& scope,
      RerunAssumptions assumptions = {}, const Admit& admit = [](Workflow&) {});

  const std::shared_ptr<Workflow>& workflow() const { return workflow_; }
  TaskResults& results() const { return *results_; }
  const Decisions& decisions() const { return decisions_; }
  const std::set<std::string>& inherited_attempts() const { return assumptions_.inherited_attempts; }
  /// The sub-workflows whose tasks must all run again, by `Signature::family`, each with the reason.
  const std::map<std::uint64_t, std::string>& restarts() const { return assumptions_.restarts; }
  /// What each expanded task has read.
  const std::map<TaskId, ExpansionInput>& expansion_inputs() const { return expansion_inputs_; }

 private:
  /// Gives false if a sub-workflow must start over. The workflow must then be expanded again from the
  /// beginning.
  bool grow(const Admit& admit);
  void add_captured_jobs();
  std::optional<ExpansionInput> expansion_input_of(TaskId task);
  std::optional<ExpansionInput> recall(TaskId reader, TaskId task, ChangeFinder& changes);
  std::optional<ExpansionInput> read_now(TaskId task) const;
  bool is_newer_than_parents(TaskId task, const results::Result& result);
  /// Gives up on the tasks that are left out and cannot be expanded now. Says whether there were any.
  bool leave_out_unexpanded();
  void restart_edited_loops();

  std::shared_ptr<Workflow> workflow_;
  std::unique_ptr<TaskResults> results_;
  RerunAssumptions assumptions_;
  Decisions decisions_;
  std::map<TaskId, ExpansionInput> expansion_inputs_;
  /// For each join, the latest `executed` of its parents in the present decisions.
  std::map<TaskId, decltype(TaskEnd::executed)> executed_before_joins_;
};

}  // namespace weft
