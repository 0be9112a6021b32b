#pragma once

#include "weft/formats/dependencies.hpp"
#include "weft/formats/file_index.hpp"
#include "weft/formats/step_yaml.hpp"
#include "weft/formats/variables.hpp"

namespace weft {

/// Expands steps into tasks, and their names and paths into dependencies.
class WorkflowBuilder {
 public:
  /// `workflow` holds the steps, and `templates` the rest of each.
  WorkflowBuilder(Workflow& workflow, const IdVector<StepId, MemberTemplate>& templates,
                  const std::filesystem::path& folder, const Environment& environment);

  /// Throws a FileError with the mistakes it found.
  void build();

 private:
  void reserve_within_limits();
  void add_tasks(StepId step);
  /// Notes a mistake if it is not.
  bool is_new_name(const std::string& name, int line);
  std::optional<TaskRange> find_name(std::string_view name) const;
  void add_outputs(TaskId task);
  void require_own_folders(TaskId task) const;
  void link_after(TaskId task);
  TaskRange find_named(TaskId task, const YamlValue& typed) const;
  void add_input(TaskId task, const YamlValue& typed);

  std::string path_for(TaskId task, const YamlValue& typed) const;
  Scope scope_of(TaskId task) const {
    return {&workflow_->tasks[task], &workflow_->step_of(task), environment_};
  }
  const MemberTemplate& template_of(TaskId task) const { return (*templates_)[workflow_->tasks[task].step]; }
  /// Runs `work` on every task. A step's first mistake stands for all its members.
  template <class Work>
  void for_each_task(Work work);

  Workflow* workflow_;
  const IdVector<StepId, MemberTemplate>* templates_;
  const Environment* environment_;
  FileIndex files_;
  IdVector<StepId, TaskId> first_members_;
  NameIndex<StepId> steps_by_name_;
  /// Those of sweeps.
  NameIndex<TaskId> members_by_name_;
  Dependencies dependencies_;
  Mistakes mistakes_;
};

}  // namespace weft
