#pragma once

#include <memory>

#include "weft/growth/splice.hpp"
#include "weft/results/decisions.hpp"

namespace weft {

/// Where a run starts from: its workflow, grown as far as the results that stand allow, and what is left to
/// do.
class Resumption {
 public:
  /// It grows the workflow in place. `admit` sees what it grows by.
  Resumption(
      std::shared_ptr<Workflow> workflow, const Workspace& workspace, const TaskResults::Scope& scope,
      Premises premises = {}, const Admit& admit = [](Workflow&) {});

  const std::shared_ptr<Workflow>& workflow() const { return workflow_; }
  TaskResults& results() const { return *results_; }
  const Decisions& decisions() const { return decisions_; }
  /// By family, the sub-workflows whose tasks must all run again.
  const std::map<std::uint64_t, std::string>& restarts() const { return premises_.restarts; }
  /// What it has grown by.
  const std::map<TaskId, Reading>& readings() const { return readings_; }

 private:
  /// False if a sub-workflow must start over, and so must the growing.
  bool grow(const Admit& admit);
  std::optional<Reading> reading_of(TaskId task) const;
  std::optional<Reading> read_now(TaskId task) const;
  bool is_newer_than_parents(TaskId task, const results::Result& result) const;
  void restart_edited_loops();

  std::shared_ptr<Workflow> workflow_;
  std::unique_ptr<TaskResults> results_;
  Premises premises_;
  Decisions decisions_;
  std::map<TaskId, Reading> readings_;
};

}  // namespace weft
