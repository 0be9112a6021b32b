#include "formats/expand/output_linker.hpp"

#include <utility>

#include <fmt/core.h>

#include "formats/expand/verification.hpp"

namespace weft::formats {

void OutputLinker::add_outputs(TaskId task) {
  for (const MemberTemplate::Output& output : context_->template_of(task).outputs) {
    for (const std::string& path : paths_to_write(task, output.path)) add_output(task, output, path);
  }
}

std::vector<std::string> OutputLinker::paths_to_write(TaskId task, const YamlValue& typed) const {
  if (context_->is_left_empty(task, typed))
    throw typed.error(fmt::format("the output '{}' has no name for {}", typed.text(),
                                  context_->member_and_cell(task, typed)));
  return context_->paths_for(task, typed);
}

void OutputLinker::add_output(TaskId task, const MemberTemplate::Output& output, const std::string& path) {
  const auto& [typed, size, is_temp] = output;
  if (path == kLocalFolder) {
    throw typed.error(
        "all of $WEFT_LOCAL cannot be one task's output, as other tasks use it too; name a folder in it");
  }
  if (context_->template_of(task).speculate && !is_node_local(path)) {
    throw typed.error(fmt::format(
        "a task with speculate may write only to $WEFT_LOCAL, as two attempts would write '{}' at once",
        path));
  }
  FileId id = context_->is_sweep_task(task)
                  ? workflow_->files.add({.path = path, .line = typed.line(), .is_pattern = true})
                  : context_->files.find_or_add(path, typed.line());
  if (context_->is_sweep_task(task)) context_->files.add_output(id);
  if (workflow_->files[id].writer && !context_->is_sweep_task(task))
    id = add_duplicate_output(task, id, typed);
  File& file = workflow_->files[id];
  file.is_temp |= is_temp && !is_node_local(path);
  if (std::exchange(file.writer, task) == task) return;
  file.size = size;
  workflow_->tasks[task].outputs.push_back(id);
}

FileId OutputLinker::add_duplicate_output(TaskId task, FileId first, const YamlValue& typed) {
  if (const auto own = context_->own_output(task, workflow_->files[first].path)) return *own;
  const TaskId other = workflow_->files[first].writer.value_or(task);
  const bool is_of_same_sweep = workflow_->tasks[other].step == workflow_->tasks[task].step;
  if (context_->is_plain || is_of_same_sweep) throw two_writers(*workflow_, first, task, typed.line());
  const FileId own = workflow_->files.add({.path = workflow_->files[first].path, .line = typed.line()});
  context_->files.add_output(own);
  return own;
}

void OutputLinker::add_updates(TaskId task) {
  for (const MemberTemplate::Output& update : context_->template_of(task).updates) {
    for (const std::string& path : paths_to_write(task, update.path)) add_update(task, update, path);
  }
}

void OutputLinker::add_update(TaskId task, const MemberTemplate::Output& update, const std::string& path) {
  if (is_node_local(path))
    throw update.path.error("a node-local file cannot be updated, as its readers may share one copy");
  const auto first = context_->files.find_output(path);
  if (context_->own_output(task, path))
    throw update.path.error(fmt::format("'{}' is named twice under outputs, temp and updates", path));
  // The tasks that create the file run before all that update it.
  for (const FileId other : first ? context_->files.makers(*first) : std::vector<FileId>())
    context_->dependencies.add_after(task, {workflow_->files[other].writer.value_or(task)},
                                     EdgeKind::some_input);
  const FileId id = workflow_->files.add({.path = path,
                                          .size = update.size,
                                          .writer = task,
                                          .line = update.path.line(),
                                          .is_pattern = context_->is_sweep_task(task),
                                          .is_updated = true});
  context_->files.add_output(id);
  workflow_->tasks[task].outputs.push_back(id);
}

void OutputLinker::require_sole_writer(TaskId task) {
  require_own_folders(task);
  require_one_name(task);
}

void OutputLinker::require_own_folders(TaskId task) const {
  for (const FileId output : workflow_->tasks[task].outputs) {
    const File& file = workflow_->files[output];
    const auto holder = context_->files.output_holding(file.path);
    const TaskId owner = holder ? workflow_->files[*holder].writer.value_or(task) : task;
    if (!holder || owner == task) continue;
    const File& folder = workflow_->files[*holder];
    throw FileError(
        workflow_->source, file.line,
        fmt::format("'{}' has two writers: '{}', and '{}' (line {}), whose output is all of '{}'; declare "
                    "files instead of that folder",
                    file.path, workflow_->tasks[task].name, workflow_->tasks[owner].name, folder.line,
                    folder.path));
  }
}

void OutputLinker::require_one_name(TaskId task) {
  for (const FileId output : workflow_->tasks[task].outputs) {
    const File& file = workflow_->files[output];
    if (is_node_local(file.path) || file.path.find('/') == std::string::npos) continue;
    const std::string real = context_->files.links().in_real_folder(file.path);
    if (real == file.path) continue;
    const FileId other =
        context_->files.find_output(real).value_or(linked_outputs_.try_emplace(real, output).first->second);
    if (workflow_->files[other].path == file.path || workflow_->files[other].writer == task) continue;
    throw FileError(
        workflow_->source, file.line,
        fmt::format("'{}' and '{}' (line {}) are one file, through a symbolic link, and it has two "
                    "writers; give each its own file",
                    file.path, workflow_->files[other].path, workflow_->files[other].line));
  }
}

}  // namespace weft::formats
