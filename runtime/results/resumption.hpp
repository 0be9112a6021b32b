#pragma once

#include <memory>

#include "runtime/growth/splice.hpp"
#include "runtime/results/decisions.hpp"

namespace weft {

/// Where a run starts from: its workflow, grown as far as the results that stand allow, and what is left to
/// do.
class Resumption {
 public:
  /// It grows the workflow in place. `admit` sees what it grows by.
  Resumption(
      std::shared_ptr<Workflow> workflow, const Workspace& workspace, const TaskResults::Scope& scope,
      RerunAssumptions assumptions = {}, const Admit& admit = [](Workflow&) {});

  const std::shared_ptr<Workflow>& workflow() const { return workflow_; }
  TaskResults& results() const { return *results_; }
  const Decisions& decisions() const { return decisions_; }
  /// By family, the sub-workflows whose tasks must all run again.
  const std::map<std::uint64_t, std::string>& restarts() const { return assumptions_.restarts; }
  /// What it has grown by.
  const std::map<TaskId, ExpansionInput>& expansion_inputs() const { return expansion_inputs_; }

 private:
  /// False if a sub-workflow must start over, and so must the growing.
  bool grow(const Admit& admit);
  std::optional<ExpansionInput> expansion_input_of(TaskId task) const;
  std::optional<ExpansionInput> read_now(TaskId task) const;
  bool is_newer_than_parents(TaskId task, const results::Result& result) const;
  void restart_edited_loops();

  std::shared_ptr<Workflow> workflow_;
  std::unique_ptr<TaskResults> results_;
  RerunAssumptions assumptions_;
  Decisions decisions_;
  std::map<TaskId, ExpansionInput> expansion_inputs_;
};

}  // namespace weft
