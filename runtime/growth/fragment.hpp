#pragma once

#include "weft/model/workflow.hpp"

namespace weft {

/// The tasks that one expansion adds. They form a workflow of their own, but already have the names, paths
/// and variables that they will have in the whole.
struct Fragment {
  Workflow workflow;
  /// The tasks that the fragment replaces: the one that read it, and then any sweeps that follow that one.
  std::vector<TaskId> heads;
  /// For each step, the head that its tasks replace.
  IdVector<StepId, TaskId> head_of;
};

/// Parses what the task has read. Throws an InputError for a mistake in it. An empty glob or table gives no
/// tasks.
Fragment read_fragment(const Workflow& whole, TaskId reader, const ExpansionInput& expansion_input);

/// Gives the absolute folder that the workflow's paths are relative to. The workflow must have a deferred
/// expansion.
std::string root_folder_of(const Workflow& whole);

}  // namespace weft
