#include <fmt/core.h>

#include "formats/expand/workflow_builder.hpp"

namespace weft {

void WorkflowBuilder::add_expansion(TaskId task) {
  const MemberTemplate& members = template_of(task);
  if (is_sweep_task(task)) {
    workflow_->expansions.emplace(task, DeferredExpansion{members.sweep.sources(), origin_});
  } else if (members.workflow) {
    DeferredExpansion expansion{{{Source::Kind::workflow, path_for(task, *members.workflow)}}, origin_};
    for (const FileId output : workflow_->tasks[task].outputs) {
      if (is_node_local(workflow_->files[output].path))
        expansion.promised.push_back(workflow_->files[output].path);
    }
    workflow_->expansions.emplace(task, std::move(expansion));
  }
}

void WorkflowBuilder::read_sources(TaskId task, const DeferredExpansion& expansion) {
  const int line = workflow_->step_of(task).line;
  for (const Source& source : expansion.sources) {
    const bool is_glob = source.kind == Source::Kind::glob;
    bool has_writer = false;
    files_.find_writers(
        source.path, is_glob ? source.path : "", [&](const std::vector<FileId>& outputs, bool needs_all) {
          has_writer |= !outputs.empty();
          dependencies_.add_inputs(task, outputs, needs_all ? EdgeKind::input : EdgeKind::some_input);
        });
    for (const FileId file : files_.open_outputs_for(source.path, false)) {
      // What is made of a glob's matches may fit the glob too.
      if (template_of(workflow_->files[file].writer.value_or(task)).sweep.sources() == expansion.sources)
        continue;
      dependencies_.add_inputs(task, {file}, EdgeKind::some_input);
      has_writer = true;
    }
    if (has_writer || !is_node_local(source.path)) continue;
    if (extent_ == Extent::outermost)
      throw FileError(workflow_->source, line,
                      fmt::format("no task writes '{}', and $WEFT_LOCAL starts empty", source.path));
    read_from_outside(task, source.path, is_glob, line);
  }
}

void WorkflowBuilder::await_writers(TaskId sweep_task, const YamlValue& typed) {
  const std::string pattern = path_for(sweep_task, typed);
  const auto await = [&](const std::vector<FileId>& outputs, bool /*needs_all*/) {
    for (const FileId file : outputs) {
      const TaskId writer = workflow_->files[file].writer.value_or(sweep_task);
      // `$name.txt` could be any output, so it is taken for those of earlier tasks only.
      if (writer >= sweep_task && workflow_->files[file].path != pattern) continue;
      if (writer == sweep_task)
        throw typed.error(fmt::format("'{}' is both an input and an output of this task", typed.text()));
      dependencies_.add_after(sweep_task, {writer}, EdgeKind::some_input);
      workflow_->expansions.at(sweep_task).wanted.push_back(file);
      follow_if_alike(sweep_task, writer);
    }
  };
  files_.find_writers(pattern, pattern, await);
  await(files_.open_outputs_for(pattern, true), false);
}

void WorkflowBuilder::follow_if_alike(TaskId sweep_task, TaskId leader) {
  if (!is_sweep_task(leader) || !workflow_->expansions.contains(leader)) return;
  DeferredExpansion& expansion = workflow_->expansions.at(leader);
  if (expansion.sources == template_of(sweep_task).sweep.sources()) expansion.followers.push_back(sweep_task);
}

std::optional<TaskRange> WorkflowBuilder::find_sweep_of(std::string_view member) const {
  for (std::size_t dot = member.rfind('.'); dot != std::string_view::npos; dot = member.rfind('.')) {
    member = member.substr(0, dot);
    if (steps_by_name_.find(member)) return find_name(member);
  }
  return std::nullopt;
}

}  // namespace weft
