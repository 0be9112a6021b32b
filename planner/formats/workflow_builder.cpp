#include "weft/formats/workflow_builder.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "weft/formats/cycles.hpp"
#include "weft/model/limits.hpp"
#include "weft/model/suggest.hpp"

namespace weft {

WorkflowBuilder::WorkflowBuilder(Workflow& workflow, const IdVector<StepId, MemberTemplate>& templates,
                                 const std::filesystem::path& folder, const Environment& environment)
    : workflow_(&workflow),
      templates_(&templates),
      environment_(&environment),
      files_(workflow.files, folder),
      steps_by_name_([&workflow](StepId step) { return std::string_view(workflow.steps[step].name); }),
      members_by_name_([&workflow](TaskId task) { return std::string_view(workflow.tasks[task].name); }),
      dependencies_(workflow) {}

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
  for_each_task([this](TaskId task) { add_outputs(task); });
  for_each_task([this](TaskId task) {
    require_own_folders(task);
    link_after(task);
    for (const YamlValue& input : template_of(task).inputs) add_input(task, input);
    const auto& dir = template_of(task).dir;
    workflow_->tasks[task].dir = dir ? path_for(task, *dir) : template_of(task).script_dir;
  });
  mistakes_.throw_if_any();

  std::move(dependencies_).finish();
  require_no_cycle(*workflow_, "after or inputs");
}

void WorkflowBuilder::reserve_within_limits() {
  std::size_t tasks = 0;
  std::size_t paths = 0;
  std::size_t outputs = 0;
  for (const StepId step : templates_->ids()) {
    const MemberTemplate& members = (*templates_)[step];
    tasks += members.sweep.size();
    paths += members.sweep.size() * (members.inputs.size() + members.outputs.size());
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
    Variables variables = sweep.member(member);
    const std::string name = member_name(entry.name, variables);
    const TaskId task = workflow_->tasks.add({.name = name, .step = step, .variables = std::move(variables)});
    if (name != entry.name && is_new_name(name, entry.line)) members_by_name_.add(task);
  }
  if (is_new_name(entry.name, entry.line)) steps_by_name_.add(step);
}

std::string WorkflowBuilder::path_for(TaskId task, const YamlValue& typed) const {
  if (typed.text().starts_with("~/")) throw typed.error("write $HOME instead of ~ in a path");
  const std::string path = scope_of(task).expand(typed);
  if (path.empty()) throw typed.error("a path cannot be empty");
  std::string normal = files_.normalize(path);
  if (is_node_local(path) && !is_node_local(normal))
    throw typed.error("a path cannot leave $WEFT_LOCAL with ..");
  return normal;
}

void WorkflowBuilder::add_outputs(TaskId task) {
  for (const auto& [typed, size] : template_of(task).outputs) {
    const FileId id = files_.find_or_add(path_for(task, typed), typed.line());
    File& file = workflow_->files[id];
    if (file.path == kLocalFolder) {
      throw typed.error(
          "all of $WEFT_LOCAL cannot be one task's output, as other tasks use it too; name a folder in it");
    }
    if (file.writer == task) continue;
    if (file.writer) {
      const Task& other = workflow_->tasks[*file.writer];
      throw typed.error(fmt::format("'{}' has two writers, '{}' (line {}) and '{}'; {}", file.path,
                                    other.name, file.line, workflow_->tasks[task].name,
                                    other.step == workflow_->tasks[task].step
                                        ? "put the sweep's variables in the path"
                                        : "give each its own file"));
    }
    file.writer = task;
    file.size = size;
    workflow_->tasks[task].outputs.push_back(id);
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

TaskRange WorkflowBuilder::find_named(TaskId task, const YamlValue& typed) const {
  if (const auto found = find_name(typed.text())) return *found;
  const std::string name = scope_of(task).expand(typed);
  if (const auto found = find_name(name)) return *found;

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
  const MemberTemplate& members = template_of(task);
  for (const YamlValue& typed : members.after) {
    const TaskRange parents = find_named(task, typed);
    if (members.inherits_after && workflow_->tasks[parents.first].step == workflow_->tasks[task].step)
      continue;
    dependencies_.add_after(task, parents);
  }
}

void WorkflowBuilder::add_input(TaskId task, const YamlValue& typed) {
  const std::string path = path_for(task, typed);
  const bool is_pattern = typed.text().find_first_of("*?[") != std::string_view::npos;
  const std::string pattern = is_pattern ? files_.normalize(scope_of(task).expand_pattern(typed)) : path;
  bool has_writer = false;
  const auto read = [&](const std::vector<FileId>& outputs) {
    has_writer |=
        std::ranges::any_of(outputs, [&](FileId file) { return workflow_->files[file].writer != task; });
    dependencies_.add_inputs(task, outputs);
  };

  if (const auto output = files_.find_output(path)) {
    if (workflow_->files[*output].writer == task)
      throw typed.error(fmt::format("'{}' is both an input and an output of this task", path));
    read({*output});
  } else if (const auto folder = files_.output_holding(path)) {
    read({*folder});
  } else {
    read(files_.outputs_inside(path));
  }
  if (is_pattern) read(files_.outputs_matching(pattern));
  if (has_writer) return;

  if (is_node_local(path))
    throw typed.error(fmt::format("no task writes '{}', and $WEFT_LOCAL starts empty", path));
  const FileId file = files_.find_or_add(pattern, typed.line());
  workflow_->files[file].is_pattern = is_pattern;
  workflow_->tasks[task].inputs.push_back(file);
}

}  // namespace weft
