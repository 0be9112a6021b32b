#include "formats/expand/workflow_builder.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/suggest.hpp"
#include "formats/expand/cycles.hpp"
#include "formats/expand/handler_wiring.hpp"
#include "formats/expand/verification.hpp"

namespace weft {

namespace {

bool has_patterns(const Workflow& workflow, const IdVector<StepId, MemberTemplate>& templates) {
  const auto is_patterned = [](const MemberTemplate& members) {
    return members.workflow || members.sweep.is_open() || !members.updates.empty() ||
           std::ranges::any_of(members.awaited,
                               [](const auto& awaited) { return awaited.tie != EdgeKind::after; });
  };
  return std::ranges::any_of(templates, is_patterned) ||
         std::ranges::any_of(workflow.steps, [](const Step& step) {
           return step.rules().may_start_without() || !step.estimate.scenarios.empty();
         });
}

}  // namespace

WorkflowBuilder::WorkflowBuilder(Workflow& workflow, const IdVector<StepId, MemberTemplate>& templates,
                                 std::shared_ptr<const Origin> origin, Extent extent)
    : workflow_(&workflow),
      templates_(&templates),
      origin_(std::move(origin)),
      extent_(extent),
      is_plain_(extent == Extent::outermost && !has_patterns(workflow, templates)),
      environment_([this](const std::string& name) { return origin_->variable(name); }),
      files_(workflow.files, origin_->folder),
      steps_by_name_([&workflow](StepId step) { return std::string_view(workflow.steps[step].name); }),
      members_by_name_([&workflow](TaskId task) { return std::string_view(workflow.tasks[task].name); }),
      dependencies_(workflow, is_plain_) {}

template <class Work>
void WorkflowBuilder::for_each_task(Work work) {
  std::optional<StepId> mistaken;
  for (const TaskId task : workflow_->tasks.ids()) {
    if (workflow_->tasks[task].step == mistaken) continue;
    try {
      work(task);
    } catch (const FileError& mistake) {
      mistakes_.add(mistake);
      mistaken = workflow_->tasks[task].step;
      if (dependencies_.is_past_limit()) return;
    }
  }
}

void WorkflowBuilder::build() {
  reserve_within_limits();
  for (const StepId step : workflow_->steps.ids()) add_tasks(step);
  for_each_task([this](TaskId task) {
    add_outputs(task);
    add_expansion(task);
  });
  for_each_task([this](TaskId task) { add_updates(task); });
  for_each_task([this](TaskId task) {
    require_own_folders(task);
    require_one_name(task);
    link_after(task);
    add_inputs(task);
    if (is_sweep_task(task)) return;
    const auto& dir = template_of(task).dir;
    workflow_->tasks[task].dir = dir ? path_for(task, *dir) : template_of(task).script_dir;
  });
  mistakes_.throw_if_any();

  std::move(dependencies_).finish();
  require_no_cycle(*workflow_, "after or inputs");
  if (is_plain_) return;
  verify(*workflow_, files_.rivals(), [this](TaskId task) { return template_of(task).requires_all; });
  wire_handlers(*workflow_);
}

void WorkflowBuilder::reserve_within_limits() {
  std::size_t tasks = 0;
  std::size_t paths = 0;
  std::size_t outputs = 0;
  for (const StepId step : templates_->ids()) {
    const MemberTemplate& members = (*templates_)[step];
    tasks += members.sweep.size();
    paths += members.sweep.size() * (members.inputs.size() + members.outputs.size() + members.updates.size());
    outputs += members.sweep.size() * members.outputs.size();
    if (tasks > limits::kTasks || paths > limits::kPaths) {
      throw FileError(workflow_->source, workflow_->steps[step].line,
                      fmt::format("the workflow is past the limit of {} tasks or {} inputs and outputs",
                                  limits::kTasks, limits::kPaths));
    }
  }
  workflow_->tasks.reserve(tasks);
  workflow_->files.reserve(outputs);
}

std::optional<TaskRange> WorkflowBuilder::find_name(std::string_view name) const {
  if (const auto step = steps_by_name_.find(name))
    return TaskRange{first_members_[*step], (*templates_)[*step].sweep.size()};
  if (const auto member = members_by_name_.find(name)) return TaskRange{*member};
  return std::nullopt;
}

bool WorkflowBuilder::is_new_name(const std::string& name, int line) {
  const auto first = find_name(name);
  if (!first) return true;
  const int first_line = workflow_->step_of(first->first).line;
  mistakes_.add({workflow_->source, line,
                 first_line == line
                     ? fmt::format("task '{}' is repeated; check the values of its foreach", name)
                     : fmt::format("task '{}' is repeated; the first is on line {}", name, first_line)});
  return false;
}

void WorkflowBuilder::add_tasks(StepId step) {
  const Step& entry = workflow_->steps[step];
  const Sweep& sweep = (*templates_)[step].sweep;
  first_members_.add(static_cast<TaskId>(workflow_->tasks.size()));
  for (std::size_t member = 0; member < sweep.size(); ++member) {
    auto [suffix, variables] = sweep.member(member);
    const std::string name = entry.name + suffix;
    const Role role = (*templates_)[step].workflow ? Role::subworkflow_start : Role::work;
    const TaskId task = workflow_->tasks.add({.name = name,
                                              .step = step,
                                              .role = sweep.is_open() ? Role::sweep : role,
                                              .variables = std::move(variables)});
    if (name != entry.name && is_new_name(name, entry.line)) members_by_name_.add(task);
  }
  if (is_new_name(entry.name, entry.line)) steps_by_name_.add(step);
}

std::string WorkflowBuilder::normalize(const std::string& path) {
  std::string normal = files_.normalize(path);
  if (!normal.starts_with('/')) return normal;
  // $PWD may reach the workflow's folder through a link.
  std::string real = files_.links().in_real_folder(normal);
  return real.starts_with('/') ? normal : real;
}

std::string WorkflowBuilder::path_for(TaskId task, const YamlValue& typed) {
  if (typed.text().starts_with("~/")) throw typed.error("write $HOME instead of ~ in a path");
  const std::string path = scope_of(task).expand(typed);
  if (path.empty()) throw typed.error("a path cannot be empty");
  std::string normal = normalize(path);
  if (is_node_local(path) && !is_node_local(normal))
    throw typed.error("a path cannot leave $WEFT_LOCAL with ..");
  return normal;
}

FileId WorkflowBuilder::own_or_rival(TaskId task, FileId first, const YamlValue& typed) {
  if (const auto own = own_output(task, workflow_->files[first].path)) return *own;
  const TaskId other = workflow_->files[first].writer.value_or(task);
  const bool is_of_same_sweep = workflow_->tasks[other].step == workflow_->tasks[task].step;
  if (is_plain_ || is_of_same_sweep) throw two_writers(*workflow_, first, task, typed.line());
  const FileId own = workflow_->files.add({.path = workflow_->files[first].path, .line = typed.line()});
  files_.add_output(own);
  return own;
}

void WorkflowBuilder::add_outputs(TaskId task) {
  for (const auto& [typed, size, is_temp] : template_of(task).outputs) {
    const std::string path = path_for(task, typed);
    if (path == kLocalFolder) {
      throw typed.error(
          "all of $WEFT_LOCAL cannot be one task's output, as other tasks use it too; name a folder in it");
    }
    FileId id = is_sweep_task(task)
                    ? workflow_->files.add({.path = path, .line = typed.line(), .is_pattern = true})
                    : files_.find_or_add(path, typed.line());
    if (is_sweep_task(task)) files_.add_output(id);
    if (workflow_->files[id].writer && !is_sweep_task(task)) id = own_or_rival(task, id, typed);
    File& file = workflow_->files[id];
    file.is_temp |= is_temp && !is_node_local(path);
    if (std::exchange(file.writer, task) == task) continue;
    file.size = size;
    workflow_->tasks[task].outputs.push_back(id);
  }
}

void WorkflowBuilder::add_updates(TaskId task) {
  for (const MemberTemplate::Output& update : template_of(task).updates) {
    const std::string path = path_for(task, update.path);
    if (is_node_local(path))
      throw update.path.error("a node-local file cannot be updated, as its readers may share one copy");
    const auto first = files_.find_output(path);
    if (own_output(task, path))
      throw update.path.error(fmt::format("'{}' is named twice under outputs, temp and updates", path));
    // Whoever makes the file comes first. Makers precede all who update it.
    for (const FileId other : first ? files_.makers(*first) : std::vector<FileId>())
      dependencies_.add_after(task, {workflow_->files[other].writer.value_or(task)}, EdgeKind::some_input);
    const FileId id = workflow_->files.add({.path = path,
                                            .size = update.size,
                                            .writer = task,
                                            .line = update.path.line(),
                                            .is_pattern = is_sweep_task(task),
                                            .is_updated = true});
    files_.add_output(id);
    workflow_->tasks[task].outputs.push_back(id);
  }
}

std::optional<FileId> WorkflowBuilder::own_output(TaskId task, const std::string& path) const {
  const std::vector<FileId>& outputs = workflow_->tasks[task].outputs;
  const auto own = std::ranges::find(outputs, path, [&](FileId file) { return workflow_->files[file].path; });
  return own == outputs.end() ? std::nullopt : std::optional(*own);
}

void WorkflowBuilder::require_one_name(TaskId task) {
  for (const FileId output : workflow_->tasks[task].outputs) {
    const File& file = workflow_->files[output];
    if (is_node_local(file.path) || file.path.find('/') == std::string::npos) continue;
    const std::string real = files_.links().in_real_folder(file.path);
    if (real == file.path) continue;
    const FileId other =
        files_.find_output(real).value_or(linked_outputs_.try_emplace(real, output).first->second);
    if (workflow_->files[other].path == file.path || workflow_->files[other].writer == task) continue;
    throw FileError(
        workflow_->source, file.line,
        fmt::format("'{}' and '{}' (line {}) are one file, through a symbolic link, and it has two "
                    "writers; give each its own file",
                    file.path, workflow_->files[other].path, workflow_->files[other].line));
  }
}

void WorkflowBuilder::require_own_folders(TaskId task) const {
  for (const FileId output : workflow_->tasks[task].outputs) {
    const File& file = workflow_->files[output];
    const auto holder = files_.output_holding(file.path);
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

std::optional<TaskRange> WorkflowBuilder::find_named(TaskId task, const YamlValue& typed) const {
  if (const auto found = find_name(typed.text())) return found;
  const std::string name = scope_of(task).expand(typed);
  if (const auto found = find_name(name)) return found;
  const auto sweep = find_sweep_of(name);
  if (sweep && (is_sweep_task(sweep->first) || scope_of(task).varies(typed))) return sweep;
  // The sweep's own task has waited for it.
  if (!sweep && extent_ == Extent::sweeps) return std::nullopt;

  std::vector<std::string_view> known;
  for (const Step& step : workflow_->steps) known.push_back(step.name);
  for (const Task& member : workflow_->tasks) {
    if (name.find('.') != std::string::npos && !member.variables.empty()) known.push_back(member.name);
  }
  const bool looks_like_list = name.find_first_of(", ") != std::string::npos;
  throw typed.error(
      fmt::format("unknown task '{}'{}", name,
                  looks_like_list ? "; write several as a list, as in [a, b]" : suggestion(name, known)));
}

void WorkflowBuilder::link_after(TaskId task) {
  for (const auto& [typed, why, is_inherited] : template_of(task).awaited) {
    const auto parents = find_named(task, typed);
    if (!parents || (is_inherited && workflow_->tasks[parents->first].step == workflow_->tasks[task].step))
      continue;
    dependencies_.add_after(task, *parents, why);
    if (scope_of(task).varies(typed)) follow_if_alike(task, parents->first);
  }
}

void WorkflowBuilder::add_inputs(TaskId task) {
  written_inputs_.clear();
  for (const YamlValue& typed : template_of(task).inputs)
    scope_of(task).varies(typed) ? await_writers(task, typed) : add_input(task, typed);
  const auto is_one_output = [&](const DeclaredInput& input) {
    return files_.find_output(input.path).has_value();
  };
  if (!std::ranges::all_of(written_inputs_, is_one_output))
    workflow_->tasks[task].declared_inputs = written_inputs_;

  for (const std::string& match : template_of(task).sweep.matches_of(workflow_->tasks[task].variables)) {
    const std::string path = files_.normalize(match);
    if (!files_.find_output(path)) read_from_outside(task, path, false, workflow_->step_of(task).line);
  }
  if (const auto expansion = workflow_->expansions.find(task); expansion != workflow_->expansions.end())
    read_sources(task, expansion->second);
}

bool WorkflowBuilder::read_outputs(TaskId task, const std::string& path, const std::string& pattern) {
  const auto is_of_other = [&](FileId file) { return workflow_->files[file].writer != task; };
  bool has_writer = false;
  files_.find_writers(path, pattern, [&](const std::vector<FileId>& outputs, bool needs_all) {
    has_writer |= std::ranges::any_of(outputs, is_of_other);
    dependencies_.add_inputs(task, outputs, needs_all ? EdgeKind::input : EdgeKind::some_input);
  });
  if (is_plain_) return has_writer;
  const bool is_unwritten = !has_writer;
  const std::vector<FileId> surely = files_.open_outputs_for(pattern.empty() ? path : pattern, false);
  for (const FileId file : files_.open_outputs_for(path, is_unwritten || !pattern.empty())) {
    // `$name.txt` could be any input, so it is taken for those of later tasks only.
    const bool is_later = workflow_->files[file].writer < task || is_node_local(path);
    if (!is_of_other(file) || (!is_later && std::ranges::count(surely, file) == 0)) continue;
    dependencies_.add_inputs(task, {file}, EdgeKind::some_input);
    has_writer = true;
  }
  return has_writer;
}

void WorkflowBuilder::add_input(TaskId task, const YamlValue& typed) {
  const bool is_pattern = typed.text().find_first_of("*?[") != std::string_view::npos;
  const std::string path = files_.name_among_outputs(path_for(task, typed), is_pattern);
  const std::string pattern =
      is_pattern ? files_.name_among_outputs(normalize(scope_of(task).expand_pattern(typed)), true) : "";
  if (const auto output = files_.find_output(path) ? own_output(task, path) : std::nullopt) {
    if (workflow_->files[*output].is_updated) return;
    throw typed.error(fmt::format(
        "'{}' is both an input and an output of this task; if it changes the file in place, name it under "
        "'updates' instead",
        path));
  }
  if (read_outputs(task, path, pattern)) {
    const bool is_literal = !is_pattern || files_.find_output(path);
    return written_inputs_.push_back({is_literal ? path : pattern, !is_literal});
  }
  if (is_node_local(path) && extent_ == Extent::outermost)
    throw typed.error(fmt::format("no task writes '{}', and $WEFT_LOCAL starts empty", path));
  read_from_outside(task, is_pattern ? pattern : path, is_pattern, typed.line());
}

void WorkflowBuilder::read_from_outside(TaskId task, const std::string& path, bool is_pattern, int line) {
  const FileId file = files_.find_or_add(path, line);
  workflow_->files[file].is_pattern = is_pattern;
  workflow_->tasks[task].inputs.push_back(file);
}

}  // namespace weft
