#include "formats/expand/task_names.hpp"

#include <fmt/core.h>

#include "base/suggest.hpp"

namespace weft::formats {

TaskNames::TaskNames(BuildContext& context)
    : context_(&context),
      workflow_(context.workflow),
      steps_by_name_(
          [workflow = workflow_](StepId step) { return std::string_view(workflow->steps[step].name); }),
      members_by_name_(
          [workflow = workflow_](TaskId task) { return std::string_view(workflow->tasks[task].name); }) {}

void TaskNames::add_tasks(StepId step, Mistakes& mistakes) {
  const Step& entry = workflow_->steps[step];
  const Sweep& sweep = (*context_->templates)[step].sweep;
  context_->first_members.add(static_cast<TaskId>(workflow_->tasks.size()));
  for (std::size_t member = 0; member < sweep.size(); ++member) {
    auto [suffix, variables] = sweep.member(member);
    const std::string name = entry.name + suffix;
    const Role role = (*context_->templates)[step].workflow ? Role::subworkflow_start : Role::work;
    const TaskId task = workflow_->tasks.add({.name = name,
                                              .step = step,
                                              .role = sweep.is_open() ? Role::sweep : role,
                                              .variables = std::move(variables)});
    if (name != entry.name && is_new_name(name, entry.line, mistakes)) members_by_name_.add(task);
  }
  if (is_new_name(entry.name, entry.line, mistakes)) steps_by_name_.add(step);
}

std::optional<TaskRange> TaskNames::resolve(TaskId task, const YamlValue& typed) const {
  if (const auto found = find_name(typed.text())) return found;
  const std::string name = context_->scope_of(task).expand(typed);
  if (const auto found = find_name(name)) return found;
  const auto sweep = find_sweep_of(name);
  if (sweep && context_->template_of(sweep->first).sweep.replaces_dots()) {
    Task with_plain_values = workflow_->tasks[task];
    for (auto& [variable, value] : with_plain_values.variables) std::ranges::replace(value, '.', '_');
    Scope scope = context_->scope_of(task);
    scope.task = &with_plain_values;
    if (const auto found = find_name(scope.expand(typed))) return found;
  }
  if (sweep && (context_->is_sweep_task(sweep->first) || context_->scope_of(task).varies(typed)))
    return sweep;
  // The task that stood in for this sweep has already waited for that one.
  if (!sweep && context_->extent == Extent::sweeps) return std::nullopt;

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

std::optional<TaskRange> TaskNames::find_name(std::string_view name) const {
  if (const auto step = steps_by_name_.find(name))
    return TaskRange{context_->first_members[*step], (*context_->templates)[*step].sweep.size()};
  if (const auto member = members_by_name_.find(name)) return TaskRange{*member};
  return std::nullopt;
}

std::optional<TaskRange> TaskNames::find_sweep_of(std::string_view member) const {
  for (std::size_t dot = member.rfind('.'); dot != std::string_view::npos; dot = member.rfind('.')) {
    member = member.substr(0, dot);
    if (steps_by_name_.find(member)) return find_name(member);
  }
  return std::nullopt;
}

bool TaskNames::is_new_name(const std::string& name, int line, Mistakes& mistakes) const {
  const auto first = find_name(name);
  if (!first) return true;
  const int first_line = workflow_->step_of(first->first).line;
  mistakes.add({workflow_->source, line,
                first_line == line
                    ? fmt::format("task '{}' is repeated; check the values of its foreach", name)
                    : fmt::format("task '{}' is repeated; the first is on line {}", name, first_line)});
  return false;
}

}  // namespace weft::formats
