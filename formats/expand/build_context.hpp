#pragma once

#include "formats/expand/dependencies.hpp"
#include "formats/expand/file_index.hpp"
#include "formats/workflow/member_template.hpp"
#include "formats/workflow/origin.hpp"
#include "formats/workflow/variables.hpp"

namespace weft::formats {

/// Which part of a workflow is being built. Except in the outermost file, a node-local input may come from a
/// task outside the part.
enum class Extent : std::uint8_t { outermost, sub_workflow, sweeps };

/// What the stages of build_workflow share.
struct BuildContext {
  BuildContext(Workflow& built, const IdVector<StepId, MemberTemplate>& step_templates,
               std::shared_ptr<const Origin> file, Extent part);

  const MemberTemplate& template_of(TaskId task) const { return (*templates)[workflow->tasks[task].step]; }
  Scope scope_of(TaskId task) const {
    return {&workflow->tasks[task], &workflow->step_of(task), &environment, &template_of(task).sweep,
            &origin->settings->parameters};
  }
  /// Whether the task takes the place of a sweep whose members are not known yet.
  bool is_sweep_task(TaskId task) const { return workflow->tasks[task].role == Role::sweep; }
  std::optional<FileId> own_output(TaskId task, const std::string& path) const;

  std::string normalize(const std::string& path);
  /// Expands the task's variables in a path, and normalizes it.
  std::string path_for(TaskId task, const YamlValue& typed);
  /// Does the same, and gives a path for each alternative in its braces.
  std::vector<std::string> paths_for(TaskId task, const YamlValue& typed);
  /// Whether the path's last part is only variables that are empty for this member, as an optional cell is.
  bool is_left_empty(TaskId task, const YamlValue& typed) const;
  /// Names the member, and the row and column from which it has the variables that the value uses.
  std::string member_and_cell(TaskId task, const YamlValue& typed) const;

  Workflow* workflow;
  const IdVector<StepId, MemberTemplate>* templates;
  std::shared_ptr<const Origin> origin;
  Extent extent;
  /// The workflow has no branches, handlers, loops, updates or deferred parts, so its edges need no kinds.
  bool is_plain;
  Environment environment;
  FileIndex files;
  Dependencies dependencies;
  IdVector<StepId, TaskId> first_members;

 private:
  std::string checked_path(const std::string& path, const YamlValue& typed);

  std::size_t paths_from_braces_ = 0;
};

}  // namespace weft::formats
