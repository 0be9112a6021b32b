#pragma once

#include "weft/model/workflow.hpp"

namespace weft {

/// The tasks that a reading adds, as a workflow of their own, but with the names, paths and variables that
/// they have in the whole.
struct Fragment {
  Workflow workflow;
  /// The task that read it, and then any sweeps that follow that.
  std::vector<TaskId> heads;
  /// By step: the one that its tasks come from.
  IdVector<StepId, TaskId> head_of;
};

/// Throws an InputError for a mistake in it. It has no tasks if a glob or a table is empty.
Fragment read_fragment(const Workflow& whole, TaskId reader, const ExpansionInput& expansion_input);

/// Absolute: the folder that the whole workflow's paths are relative to. It must have an opening.
std::string root_folder_of(const Workflow& whole);

}  // namespace weft
