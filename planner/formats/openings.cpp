#include <fmt/core.h>

#include "weft/formats/workflow_builder.hpp"

namespace weft {

void WorkflowBuilder::add_opening(TaskId task) {
  const MemberTemplate& members = template_of(task);
  if (is_lister(task)) {
    workflow_->openings.emplace(task, Opening{members.sweep.sources(), origin_});
  } else if (members.workflow) {
    Opening opening{{{Source::Kind::workflow, path_for(task, *members.workflow)}}, origin_};
    for (const FileId output : workflow_->tasks[task].outputs) {
      if (is_node_local(workflow_->files[output].path))
        opening.promised.push_back(workflow_->files[output].path);
    }
    workflow_->openings.emplace(task, std::move(opening));
  }
}

void WorkflowBuilder::read_sources(TaskId task, const Opening& opening) {
  const int line = workflow_->step_of(task).line;
  for (const Source& source : opening.sources) {
    const bool is_glob = source.kind == Source::Kind::glob;
    bool has_writer = false;
    files_.find_writers(source.path, is_glob ? source.path : "",
                        [&](const std::vector<FileId>& outputs, bool needs_all) {
                          has_writer |= !outputs.empty();
                          dependencies_.add_inputs(task, outputs, needs_all ? tie::kInput : tie::kSomeInput);
                        });
    for (const FileId file : files_.open_outputs_for(source.path, false)) {
      // What is made of a glob's matches may fit the glob too.
      if (template_of(workflow_->files[file].writer.value_or(task)).sweep.sources() == opening.sources)
        continue;
      dependencies_.add_inputs(task, {file}, tie::kSomeInput);
      has_writer = true;
    }
    if (has_writer || !is_node_local(source.path)) continue;
    if (extent_ == Extent::outermost)
      throw FileError(workflow_->source, line,
                      fmt::format("no task writes '{}', and $WEFT_LOCAL starts empty", source.path));
    read_from_outside(task, source.path, is_glob, line);
  }
}

void WorkflowBuilder::await_writers(TaskId lister, const YamlValue& typed) {
  const std::string pattern = path_for(lister, typed);
  const auto await = [&](const std::vector<FileId>& outputs, bool /*needs_all*/) {
    for (const FileId file : outputs) {
      const TaskId writer = workflow_->files[file].writer.value_or(lister);
      // `$name.txt` could be any output, so it is taken for those of earlier tasks only.
      if (writer >= lister && workflow_->files[file].path != pattern) continue;
      if (writer == lister)
        throw typed.error(fmt::format("'{}' is both an input and an output of this task", typed.text()));
      dependencies_.add_after(lister, {writer}, tie::kSomeInput);
      workflow_->openings.at(lister).wanted.push_back(file);
      follow_if_alike(lister, writer);
    }
  };
  files_.find_writers(pattern, pattern, await);
  await(files_.open_outputs_for(pattern, true), false);
}

void WorkflowBuilder::follow_if_alike(TaskId lister, TaskId leader) {
  if (!is_lister(leader) || !workflow_->openings.contains(leader)) return;
  Opening& opening = workflow_->openings.at(leader);
  if (opening.sources == template_of(lister).sweep.sources()) opening.followers.push_back(lister);
}

std::optional<TaskRange> WorkflowBuilder::find_sweep_of(std::string_view member) const {
  for (std::size_t dot = member.rfind('.'); dot != std::string_view::npos; dot = member.rfind('.')) {
    member = member.substr(0, dot);
    if (steps_by_name_.find(member)) return find_name(member);
  }
  return std::nullopt;
}

}  // namespace weft
