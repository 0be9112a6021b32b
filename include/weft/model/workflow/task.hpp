#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "weft/base/units.hpp"
#include "weft/model/ids.hpp"
#include "weft/model/workflow/file.hpp"
#include "weft/model/workflow/step.hpp"

namespace weft {

/// Says whether a task runs a command or is there to expand the workflow.
enum class Role : std::uint8_t {
  work,
  /// The task finds a sweep's members, and is a placeholder for them until then.
  sweep,
  /// The task reads a sub-workflow, and is a placeholder for it until then.
  subworkflow_start,
  /// The task ends after all of a sub-workflow's tasks. In a loop it then runs `until`, and reads the next
  /// iteration.
  subworkflow_end,
};

/// One vertex of the workflow: a single task, or one member of a sweep.
struct Task {
  std::string name;
  StepId step{};
  Role role = Role::work;
  /// The task has been replaced by the tasks that it read, so it is hidden from users.
  bool is_expanded = false;
  /// The task belongs to an iteration of a loop that a later one has followed.
  bool is_past = false;
  /// This member's values of its sweep's variables.
  Variables variables;
  /// The folder that it runs in, written like a File's path. It is empty for the workflow's folder.
  std::string dir;
  /// This leaves out the files that the task reads through a join. Workflow::inputs_of gives all.
  std::vector<FileId> inputs;
  std::vector<FileId> outputs;
  /// The task's run time at speed 1. It is used only if its step's estimate is learned.
  Seconds learned_work{0};
  /// The inputs that other tasks write, as the workflow spells them. It is empty if each is exactly one
  /// output, and not a pattern, a folder of outputs or a part of one.
  std::vector<DeclaredInput> declared_inputs;
  std::vector<NamedFiles> named_files;
};

}  // namespace weft
