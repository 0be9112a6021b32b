#pragma once

#include <functional>
#include <span>

#include "weft/model/workflow.hpp"

namespace weft {

/// A task to expand, and what it has read.
struct ExpansionRequest {
  TaskId task{};
  ExpansionInput expansion_input;
};

/// The result of `splice`.
struct Splicing {
  struct Refusal {
    TaskId task{};
    /// It is `declined` for an empty sweep, and otherwise `bad_workflow`.
    Outcome outcome{};
    std::string cause;
  };

  /// The requests that were carried out.
  std::vector<ExpansionRequest> taken;
  std::vector<Refusal> refused;
  /// The tasks that were replaced: those that read, and the sweeps that follow them.
  std::vector<TaskId> expanded;
  /// The first task of each fragment that was added.
  std::vector<TaskId> fragments;
};

/// Checks each fragment before it is added. It may change the fragment's steps, or throw an InputError.
using Admit = std::function<void(Workflow&)>;

/// Gives what the task has read in an earlier run, if that is known and still holds. `reader` has added the
/// task. Both are in the workflow's tasks, but may not be in its graph yet.
using Recall = std::function<std::optional<ExpansionInput>(TaskId reader, TaskId task)>;

/// Replaces each task by the tasks that it has read. Existing tasks and files keep their ids. Each call
/// passes over the whole workflow, so give it many requests at once. With `recall`, it goes on through a loop
/// until it has added the last iteration.
Splicing splice(Workflow& whole, std::vector<ExpansionRequest> requests, const Admit& admit,
                const Recall& recall = {});

}  // namespace weft
