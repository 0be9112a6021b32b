#include "runtime/coordinator/stages.hpp"

#include <algorithm>

namespace weft {
namespace {

void describe_command(const Command& command, wire::StartTask& start) {
  if (const auto* script = std::get_if<std::string>(&command)) return start.set_script(*script);
  for (const std::string& argument : std::get<std::vector<std::string>>(command))
    start.add_arguments(argument);
}

void describe_setup(const Setup& setup, wire::StartTask::Setup& order) {
  order.set_identity(setup.identity());
  order.set_name(setup.name);
  order.set_script(setup.script);
  order.set_folder(setup.folder);
  order.set_timeout_seconds(setup.timeout.value_or(Seconds{0}).count());
}

void describe_path(const DeclaredInput& input, wire::StartTask::Path& order) {
  order.set_path(input.path);
  order.set_is_pattern(input.is_pattern);
}

void describe_inputs(const Workflow& workflow, TaskId id, wire::StartTask& start) {
  const Task& task = workflow.tasks[id];
  for (const DeclaredInput& input : task.declared_inputs) describe_path(input, *start.add_inputs());
  for (const FileId input : task.declared_inputs.empty() ? workflow.inputs_of(id) : task.inputs) {
    const File& file = workflow.files[input];
    if (task.declared_inputs.empty() || !file.writer)
      describe_path({file.path, file.is_pattern}, *start.add_inputs());
  }
  for (const NamedFiles& named : task.named_files) {
    wire::StartTask::Named& order = *start.add_named_files();
    order.set_variable(named.variable);
    order.set_is_array(named.is_array);
    for (const DeclaredInput& file : named.paths) describe_path(file, *order.add_paths());
  }
}

}  // namespace

void describe_task(const Workflow& workflow, TaskId id, wire::StartTask& start) {
  const Task& task = workflow.tasks[id];
  const Step& step = workflow.step_of(id);
  start.set_name(task.name);
  start.set_dir(task.dir);
  start.set_cores(step.needs.cores);
  for (const Variables* variables : {&step.env, &task.variables}) {
    for (const auto& [name, value] : *variables)
      start.add_variables()->append(name).append("=").append(value);
  }
  for (const auto& [name, value] : workflow.parameters)
    start.add_parameters()->append(name).append("=").append(value);
  for (const FileId output : task.outputs) {
    const File& file = workflow.files[output];
    if (task.role == Role::work || task.role == Role::subworkflow_end) start.add_outputs(file.path);
    if (file.is_updated) start.add_updates(file.path);
  }
  if (task.role != Role::work) return;
  describe_command(step.command, start);
  describe_inputs(workflow, id, start);
}

void describe_stages(const Workflow& workflow, const StartAttempt& command, const TaskStatus& past,
                     wire::StartTask& start) {
  const TaskId task = command.attempt.task;
  const Role role = workflow.tasks[task].role;
  const Rules& rules = workflow.rules_of(task);
  if (const Setup* const setup = workflow.setup_of(task)) describe_setup(*setup, *start.mutable_setup());
  // A task that only makes a lost file again does not check its condition again.
  if (role == Role::subworkflow_end && past.has_result) return;
  // Nor does one that has begun its work.
  const bool has_begun =
      past.has_result || std::ranges::any_of(past.attempts, &AttemptStatus::has_new_checkpoint);
  if ((role == Role::work || role == Role::subworkflow_start) && command.iteration == 1 && !has_begun)
    start.set_condition(rules.condition);

  int iteration = command.iteration;
  if (const auto expansion = workflow.expansions.find(task); expansion != workflow.expansions.end()) {
    iteration = std::max(expansion->second.iteration - 1, 1);
    for (const Source& source : expansion->second.sources) {
      wire::StartTask::Source& order = *start.add_sources();
      order.set_path(source.path);
      order.set_is_glob(source.kind == Source::Kind::glob);
    }
  }
  if (!rules.loops() || role == Role::sweep) return;
  start.set_iteration(iteration);
  if (role == Role::subworkflow_start) return;
  start.set_until(rules.until);
  start.set_is_last_iteration(iteration >= rules.most_iterations);
}

}  // namespace weft
