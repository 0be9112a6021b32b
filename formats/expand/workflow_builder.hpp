#pragma once

#include "formats/expand/dependencies.hpp"
#include "formats/expand/file_index.hpp"
#include "formats/workflow/origin.hpp"
#include "formats/workflow/step_yaml.hpp"
#include "formats/workflow/variables.hpp"

namespace weft {

/// Expands steps into tasks, and their names and paths into dependencies.
class WorkflowBuilder {
 public:
  /// What of a file is being built.
  enum class Extent : std::uint8_t { outermost, sub_workflow, sweeps };

  /// `workflow` holds the steps, and `templates` the rest of each. Unless it is the outermost, an input that
  /// none of its tasks writes may be node-local.
  WorkflowBuilder(Workflow& workflow, const IdVector<StepId, MemberTemplate>& templates,
                  std::shared_ptr<const Origin> origin, Extent extent);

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
  /// The path has a writer already. If that is another task, this one gets a file of its own, as they may be
  /// on different branches.
  FileId own_or_rival(TaskId task, FileId first, const YamlValue& typed);
  std::optional<FileId> own_output(TaskId task, const std::string& path) const;
  void add_updates(TaskId task);
  /// Refuses an output that a symbolic link makes another task's too.
  void require_one_name(TaskId task);
  void link_after(TaskId task);
  std::optional<TaskRange> find_named(TaskId task, const YamlValue& typed) const;
  void add_inputs(TaskId task);
  void add_input(TaskId task, const YamlValue& typed);
  /// False if no other task writes it.
  bool read_outputs(TaskId task, const std::string& path, const std::string& pattern);
  void read_from_outside(TaskId task, const std::string& path, bool is_pattern, int line);

  // openings.cpp: tasks that stand for others until they have read a glob, a table or a sub-workflow.
  void add_expansion(TaskId task);
  void read_sources(TaskId task, const DeferredExpansion& expansion);
  /// An input that differs between members that are not known yet.
  void await_writers(TaskId sweep_task, const YamlValue& typed);
  void follow_if_alike(TaskId sweep_task, TaskId leader);
  bool is_sweep_task(TaskId task) const { return workflow_->tasks[task].role == Role::sweep; }
  /// The sweep whose member this would be.
  std::optional<TaskRange> find_sweep_of(std::string_view member) const;

  std::string normalize(const std::string& path);
  std::string path_for(TaskId task, const YamlValue& typed);
  Scope scope_of(TaskId task) const {
    return {&workflow_->tasks[task], &workflow_->step_of(task), &environment_, &template_of(task).sweep};
  }
  const MemberTemplate& template_of(TaskId task) const { return (*templates_)[workflow_->tasks[task].step]; }
  /// Runs `work` on every task. A step's first mistake stands for all its members.
  template <class Work>
  void for_each_task(Work work);

  Workflow* workflow_;
  const IdVector<StepId, MemberTemplate>* templates_;
  std::shared_ptr<const Origin> origin_;
  Extent extent_;
  bool is_plain_;
  Environment environment_;
  FileIndex files_;
  IdVector<StepId, TaskId> first_members_;
  NameIndex<StepId> steps_by_name_;
  /// Those of sweeps.
  NameIndex<TaskId> members_by_name_;
  Dependencies dependencies_;
  /// By real path, the outputs that are spelled through a symbolic link.
  std::unordered_map<std::string, FileId> linked_outputs_;
  /// Of the task at hand.
  std::vector<DeclaredInput> written_inputs_;
  Mistakes mistakes_;
};

}  // namespace weft
