#include "runtime/coordinator/stages.hpp"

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

}  // namespace

void describe_stages(const Workflow& workflow, const StartAttempt& command, const TaskStatus& past,
                     wire::StartTask& start) {
  const TaskId task = command.attempt.task;
  const Role role = workflow.tasks[task].role;
  const Rules& rules = workflow.rules_of(task);
  if (role == Role::work) describe_command(workflow.step_of(task).command, start);
  if (const Setup* const setup = workflow.setup_of(task)) describe_setup(*setup, *start.mutable_setup());
  // A task that only makes a lost file again does not check its condition again.
  if (role == Role::subworkflow_end && past.has_result) return;
  if ((role == Role::work || role == Role::subworkflow_start) && command.iteration == 1 && !past.has_result)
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
