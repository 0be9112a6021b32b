#include "weft/coordinator/encoding.hpp"

namespace weft {

wire::ToAgent start_message(const Workflow& workflow, Attempt attempt) {
  const Task& task = workflow.tasks[attempt.task];
  const Step& step = workflow.steps[task.step];
  wire::ToAgent message;
  wire::StartTask& start = *message.mutable_start_task();
  start.set_task(index_of(attempt.task));
  start.set_attempt(attempt.number);
  start.set_name(task.name);
  if (const auto* script = std::get_if<std::string>(&step.command)) {
    start.set_script(*script);
  } else {
    for (const std::string& argument : std::get<std::vector<std::string>>(step.command))
      start.add_arguments(argument);
  }
  for (const Variables* variables : {&step.env, &task.variables}) {
    for (const auto& [name, value] : *variables)
      start.add_variables()->append(name).append("=").append(value);
  }
  start.set_dir(task.dir);
  for (const FileId output : task.outputs) start.add_outputs(workflow.files[output].path);
  start.set_cores(step.needs.cores);
  start.set_timeout_seconds(step.timeout.value_or(Seconds{0}).count());
  return message;
}

Outcome outcome_of(const wire::TaskEnded& report) {
  switch (report.outcome()) {
    case wire::TaskEnded::SUCCESS:
      return Outcome::success;
    case wire::TaskEnded::SIGNAL:
      return Outcome::signal;
    case wire::TaskEnded::TIMEOUT:
      return Outcome::timeout;
    case wire::TaskEnded::MISSING_OUTPUT:
      return Outcome::missing_output;
    case wire::TaskEnded::COULD_NOT_START:
      return Outcome::could_not_start;
    case wire::TaskEnded::STOPPED:
      return Outcome::stopped;
    default:
      return Outcome::exit_status;
  }
}

journal::Record plan_record(const Costs& costs, const Plan& plan, const Fleet& fleet, Seconds startup) {
  journal::Record record;
  journal::Planned& planned = *record.mutable_planned();
  planned.set_algorithm(plan.algorithm);
  planned.set_makespan(plan.makespan.count());
  planned.set_lower_bound(plan.lower_bound.count());
  for (const std::string& caveat : plan.caveats) planned.add_caveats(caveat);
  planned.set_startup_seconds(startup.count());
  planned.set_unix_time(Seconds(std::chrono::system_clock::now().time_since_epoch()).count());
  for (const NodeId id : costs.nodes()) {
    const Node& node = costs.platform().nodes[id];
    journal::Planned::Node& entry = *planned.add_nodes();
    entry.set_name(node.name);
    entry.set_cores(node.capacity.cores);
    entry.set_speed(node.speed);
    entry.set_pid(fleet.hello(id).pid());
  }
  for (const TaskId id : costs.tasks()) {
    const Slot& slot = plan.schedule[id];
    journal::Planned::Task& entry = *planned.add_tasks();
    entry.set_name(costs.workflow().tasks[id].name);
    entry.set_node(index_of(slot.node));
    entry.set_start(slot.start.count());
    entry.set_end(slot.end.count());
  }
  return record;
}

journal::Record start_record(const StartAttempt& start) {
  journal::Record record;
  journal::AttemptStarted& started = *record.mutable_attempt_started();
  started.set_task(index_of(start.attempt.task));
  started.set_attempt(start.attempt.number);
  started.set_node(index_of(start.node));
  return record;
}

journal::Record end_record(const wire::TaskEnded& report, Outcome outcome) {
  journal::Record record;
  journal::AttemptEnded& ended = *record.mutable_attempt_ended();
  ended.set_task(report.task());
  ended.set_attempt(report.attempt());
  ended.set_outcome(static_cast<std::uint32_t>(outcome));
  if (report.has_exit_code()) ended.set_exit_code(report.exit_code());
  ended.set_cause(report.cause());
  ended.set_output_tail(report.output_tail());
  *ended.mutable_notes() = report.notes();
  ended.set_log_start(report.log_start());
  if (report.has_log_end()) ended.set_log_end(report.log_end());
  return record;
}

journal::Record settlement_record(const SettleTask& settlement) {
  journal::Record record;
  journal::TaskSettled& settled = *record.mutable_task_settled();
  settled.set_task(index_of(settlement.task));
  settled.set_state(static_cast<std::uint32_t>(settlement.state));
  if (settlement.blocked_by) settled.set_blocked_by(index_of(*settlement.blocked_by));
  return record;
}

}  // namespace weft
