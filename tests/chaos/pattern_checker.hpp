#pragma once

#include "runtime/wire/messages.pb.h"
#include "tests/chaos/chaos.hpp"
#include "tests/chaos/task_catalog.hpp"
#include "tests/chaos/task_history.hpp"

namespace weft::test {

/// Checks that tasks start and are skipped as their dependencies, conditions, loops and limits say. Each
/// method throws if they do not.
class PatternChecker {
 public:
  PatternChecker(const TaskCatalog& catalog, const PerTask<TaskHistory>& histories, Tally& tally)
      : catalog_(&catalog), histories_(&histories), tally_(&tally) {}

  void require_parents_allow_start(TaskId task) const;
  void require_own_rules_allow_start(TaskId task, const wire::StartTask& order) const;
  void require_reason_to_skip(TaskId task) const;
  /// In a run that succeeded, every task has succeeded, was skipped, or had its failure handled.
  void require_success_or_recovery(TaskId task) const;

 private:
  const TaskCatalog::Entry& entry(TaskId task) const { return (*catalog_)[task]; }
  const TaskHistory& history(TaskId task) const { return (*histories_)[task]; }
  const std::string& name_of(TaskId task) const { return entry(task).name; }
  bool has_parent(TaskId task, EdgeKinds edge_kinds, std::initializer_list<TaskState> states) const;

  const TaskCatalog* catalog_;
  const PerTask<TaskHistory>* histories_;
  Tally* tally_;
};

}  // namespace weft::test
