#pragma once

#include "formats/expand/build_context.hpp"
#include "formats/syntax/name_index.hpp"

namespace weft::formats {

/// Makes the tasks of each step, and finds them by name.
class TaskNames {
 public:
  explicit TaskNames(BuildContext& context);

  /// Adds a mistake for each name that is taken already. Call it for the steps in their order.
  void add_tasks(StepId step, Mistakes& mistakes);
  /// Finds the tasks that a name in the task's `after` means. Returns nothing for a task outside the part
  /// that is being built, and throws a FileError for an unknown name.
  std::optional<TaskRange> resolve(TaskId task, const YamlValue& typed) const;

 private:
  std::optional<TaskRange> find_name(std::string_view name) const;
  /// Finds the sweep that a member of this name would belong to.
  std::optional<TaskRange> find_sweep_of(std::string_view member) const;
  bool is_new_name(const std::string& name, int line, Mistakes& mistakes) const;

  BuildContext* context_;
  Workflow* workflow_;
  NameIndex<StepId> steps_by_name_;
  /// Only the members of sweeps are here, because any other task has its step's name.
  NameIndex<TaskId> members_by_name_;
};

}  // namespace weft::formats
