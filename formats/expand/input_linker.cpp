#include "formats/expand/input_linker.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/pattern.hpp"
#include "formats/expand/deferred_expansions.hpp"

namespace weft::formats {

void InputLinker::add_inputs(TaskId task) {
  written_inputs_.clear();
  for (const YamlValue& typed : context_->template_of(task).inputs)
    context_->scope_of(task).varies(typed) ? await_writers(task, typed) : add_input(task, typed);
  const auto is_one_output = [&](const DeclaredInput& input) {
    return context_->files.find_output(input.path).has_value();
  };
  if (!std::ranges::all_of(written_inputs_, is_one_output))
    workflow_->tasks[task].declared_inputs = written_inputs_;

  for (const std::string& match :
       context_->template_of(task).sweep.matches_of(workflow_->tasks[task].variables)) {
    const std::string path = context_->files.normalize(match);
    if (!context_->files.find_output(path))
      add_external_input(task, path, false, workflow_->step_of(task).line);
  }
  if (const auto expansion = workflow_->expansions.find(task); expansion != workflow_->expansions.end())
    link_sources(task, expansion->second);
}

void InputLinker::add_input(TaskId task, const YamlValue& typed) {
  if (context_->is_left_empty(task, typed)) return;
  FileIndex& files = context_->files;
  if (typed.text().find_first_of("*?[") == std::string_view::npos) {
    for (const std::string& path : context_->paths_for(task, typed))
      add_input(task, typed, files.name_among_outputs(path, false), "");
    return;
  }
  const std::string pattern = context_->normalize(context_->scope_of(task).expand_pattern(typed));
  typed.as([&](std::string_view) { return expand_braces(pattern); });
  add_input(task, typed, files.name_among_outputs(context_->path_for(task, typed), true),
            files.name_among_outputs(pattern, true));
}

void InputLinker::add_input(TaskId task, const YamlValue& typed, const std::string& path,
                            const std::string& pattern) {
  const bool is_pattern = !pattern.empty();
  if (const auto output =
          context_->files.find_output(path) ? context_->own_output(task, path) : std::nullopt) {
    if (workflow_->files[*output].is_updated) return;
    throw typed.error(fmt::format(
        "'{}' is both an input and an output of this task; if it changes the file in place, name it under "
        "'updates' instead",
        path));
  }
  if (link_to_outputs(task, path, pattern)) {
    const bool is_literal = !is_pattern || context_->files.find_output(path);
    return written_inputs_.push_back({is_literal ? path : pattern, !is_literal});
  }
  if (is_node_local(path) && context_->extent == Extent::outermost)
    throw typed.error(fmt::format("no task writes '{}', and $WEFT_LOCAL starts empty", path));
  add_external_input(task, is_pattern ? pattern : path, is_pattern, typed.line());
}

bool InputLinker::link_to_outputs(TaskId task, const std::string& path, const std::string& pattern) {
  const auto is_of_other = [&](FileId file) { return workflow_->files[file].writer != task; };
  bool has_writer = false;
  context_->files.find_writers(path, pattern, [&](const std::vector<FileId>& outputs, bool needs_all) {
    has_writer |= std::ranges::any_of(outputs, is_of_other);
    context_->dependencies.add_inputs(task, outputs, needs_all ? EdgeKind::input : EdgeKind::some_input);
  });
  if (context_->is_plain) return has_writer;
  const bool is_unwritten = !has_writer;
  const std::vector<FileId> certain_matches =
      context_->files.open_outputs_for(pattern.empty() ? path : pattern, false);
  for (const FileId file : context_->files.open_outputs_for(path, is_unwritten || !pattern.empty())) {
    // `$name.txt` could be any input, so it is taken for those of later tasks only.
    const bool is_later = workflow_->files[file].writer < task || is_node_local(path);
    if (!is_of_other(file) || (!is_later && std::ranges::count(certain_matches, file) == 0)) continue;
    context_->dependencies.add_inputs(task, {file}, EdgeKind::some_input);
    has_writer = true;
  }
  return has_writer;
}

void InputLinker::add_external_input(TaskId task, const std::string& path, bool is_pattern, int line) {
  const FileId file = context_->files.find_or_add(path, line);
  workflow_->files[file].is_pattern = is_pattern;
  workflow_->tasks[task].inputs.push_back(file);
}

void InputLinker::link_sources(TaskId task, const DeferredExpansion& expansion) {
  const int line = workflow_->step_of(task).line;
  for (const Source& source : expansion.sources) {
    const bool is_glob = source.kind == Source::Kind::glob;
    bool has_writer = false;
    context_->files.find_writers(source.path, is_glob ? source.path : "",
                                 [&](const std::vector<FileId>& outputs, bool needs_all) {
                                   has_writer |= !outputs.empty();
                                   context_->dependencies.add_inputs(
                                       task, outputs, needs_all ? EdgeKind::input : EdgeKind::some_input);
                                 });
    for (const FileId file : context_->files.open_outputs_for(source.path, false)) {
      // The outputs of a sweep over the same glob may fit the glob too, but they are not its source.
      if (context_->template_of(workflow_->files[file].writer.value_or(task)).sweep.sources() ==
          expansion.sources)
        continue;
      context_->dependencies.add_inputs(task, {file}, EdgeKind::some_input);
      has_writer = true;
    }
    if (has_writer || !is_node_local(source.path)) continue;
    if (context_->extent == Extent::outermost)
      throw FileError(workflow_->source, line,
                      fmt::format("no task writes '{}', and $WEFT_LOCAL starts empty", source.path));
    add_external_input(task, source.path, is_glob, line);
  }
}

void InputLinker::await_writers(TaskId sweep_task, const YamlValue& typed) {
  for (const std::string& pattern : context_->paths_for(sweep_task, typed))
    await_writers(sweep_task, typed, pattern);
}

void InputLinker::await_writers(TaskId sweep_task, const YamlValue& typed, const std::string& pattern) {
  const auto await = [&](const std::vector<FileId>& outputs, bool /*needs_all*/) {
    for (const FileId file : outputs) {
      const TaskId writer = workflow_->files[file].writer.value_or(sweep_task);
      // `$name.txt` could be any output, so it is taken for those of earlier tasks only.
      if (writer >= sweep_task && workflow_->files[file].path != pattern) continue;
      if (writer == sweep_task)
        throw typed.error(fmt::format("'{}' is both an input and an output of this task", typed.text()));
      context_->dependencies.add_after(sweep_task, {writer}, EdgeKind::some_input);
      workflow_->expansions.at(sweep_task).wanted.push_back(file);
      follow_if_same_sources(*context_, sweep_task, writer);
    }
  };
  context_->files.find_writers(pattern, pattern, await);
  await(context_->files.open_outputs_for(pattern, true), false);
}

}  // namespace weft::formats
