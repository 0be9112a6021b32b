#include "runtime/coordinator/command_runner.hpp"

#include <fmt/core.h>

#include "runtime/journal/attempt_records.hpp"
#include "runtime/journal/task_records.hpp"

namespace weft {

void CommandRunner::decide(bool is_growth_waiting) {
  for (bool has_more = true; has_more;) {
    check_all();
    carry_out_all(run_->engine.decide(run_->now));
    has_more = check_tasks(!run_->engine.state().nodes.has_running_task() && !is_growth_waiting);
  }
  flush();
}

void CommandRunner::flush() {
  carry_out_all(run_->engine.take_commands());
  // Nothing starts before the record and the journal hold it, and all that it depends on.
  drivers_->commit();
  run_->results.commit();
  run_->journal.commit();
  run_->outbox.send_all(run_->agents, run_->now);
}

void CommandRunner::check_all(const std::function<bool(TaskId)>& has_result) {
  while (check_tasks(false, has_result)) {
  }
}

bool CommandRunner::check_tasks(bool is_idle, const std::function<bool(TaskId)>& has_result) {
  engine::Engine& engine = run_->engine;
  TaskChecks& checks = run_->results.checks();
  carry_out_all(engine.take_commands());
  bool has_ended_any = false;
  for (const TaskId task : engine.take_unchecked()) {
    if (!engine.state().tasks.is_pending(task) || drivers_->take_unchecked(task)) continue;
    if (has_result && has_result(task)) {
      engine.on_succeeded_before(task);
      has_ended_any = true;
    } else {
      checks.ask(run_->numbering.in_whole(task));
    }
  }
  const std::vector<TaskChecks::Answer> answers = checks.take_answers(run_->now, is_idle);
  for (const auto& [whole_task, next, reason] : answers) {
    const TaskId task = run_->numbering.in_left(whole_task);
    if (!engine.state().tasks.is_pending(task)) continue;
    if (next != TaskState::running || !reason.empty())
      run_->record(journal::check_record(task, next == TaskState::succeeded, reason));
    if (next != TaskState::running || !drivers_->take_runnable(task)) engine.on_checked(task, next);
  }
  // Drivers take a standstill for the end, so they come last.
  return has_ended_any || !answers.empty() || drivers_->act();
}

void CommandRunner::carry_out_all(const Commands& commands) {
  for (const auto& command : commands) std::visit([this](const auto& any) { this->carry_out(any); }, command);
}

results::Placement CommandRunner::placement_of(const StartAttempt& start) const {
  results::Placement placement;
  placement.set_node(run_->name_of(start.node));
  placement.set_process(run_->agents.hello(start.node).process());
  for (const NodeId partner : start.partners) placement.add_partners(run_->name_of(partner));
  for (const auto& [node, index] : start_orders_->gpus_of(start.attempt.task)) {
    if (start.is_second && node != start.node) continue;
    results::Placement::Gpu& gpu = *placement.add_gpus();
    gpu.set_node(run_->name_of(node));
    gpu.set_index(index);
  }
  if (start.iteration > 1) placement.set_iteration(start.iteration);
  return placement;
}

void CommandRunner::carry_out(const StartAttempt& start) {
  const TaskId task = start.attempt.task;
  if (start.undelivered) {
    unstageable_.push_back(start);
  } else {
    wire::StartTask& order = *run_->outbox.orders_for(start.node).add_starts();
    order = start_orders_->make(start, *run_);
    ResultKeeper::AttemptPlan plan =
        start.is_second ? seconds_->begin(start, placement_of(start))
                        : run_->results.begin_attempt(run_->numbering.in_whole(task), start.iteration,
                                                      order.has_checkpoint(), placement_of(start));
    *order.mutable_input_plan() = std::move(plan.inputs);
    *order.mutable_output_plan() = std::move(plan.outputs);
    for (std::string& path : plan.stale_matches) order.add_stale_matches(std::move(path));
    order.set_refusal(std::move(plan.refusal));
    for (const auto& [name, value] : plan.variables)
      order.add_variables()->append(name).append("=").append(value);
    const bool is_aborted = run_->engine.state().limits.aborted_by().has_value();
    for (std::string& variable : run_->whole.dag_variables_for(run_->numbering.in_whole(task), is_aborted))
      order.add_variables(std::move(variable));
    drivers_->on_start(start, order);
  }
  if (!start.is_second) run_->record(journal::start_record(start, tasks_are_jobs_));
}

void CommandRunner::carry_out(const StopAttempt& stop) {
  wire::AttemptId& order = *run_->outbox.orders_for(stop.node).add_stops();
  order.set_task(index_of(stop.attempt.task));
  order.set_attempt(stop.attempt.number);
}

void CommandRunner::carry_out(const StartTransfer& transfer) {
  wire::Fetch& order = *run_->outbox.orders_for(transfer.to).add_fetches();
  order.set_file(index_of(transfer.file));
  order.set_path(run_->path_of(transfer.file));
  order.set_source(index_of(transfer.from));
  if (const auto writer = run_->costs().workflow().files[transfer.file].writer)
    order.set_version(run_->results.version_of_output(run_->numbering.in_whole(*writer), order.path()));
  *order.mutable_source_endpoint() = run_->agents.hello(transfer.from).transfer_endpoint();
}

void CommandRunner::carry_out(const RemoveFile& removal) {
  time_limit_->on_file_removed(removal.file);
  run_->outbox.orders_for(removal.node).add_removals(run_->path_of(removal.file));
}

void CommandRunner::carry_out(const FinishTask& finished) {
  run_->record(journal::finish_record(finished));
  run_->results.on_ended(run_->numbering.in_whole(finished.task), finished.state);
  drivers_->on_finished(finished.task, finished.state);
}

void CommandRunner::carry_out(const ReopenTask& reopening) {
  run_->record(journal::reopening_record(reopening.task, run_->path_of(reopening.lost)));
}

void CommandRunner::carry_out(const QuarantineNode& change) {
  if (!run_->agents.is_up(change.node) || release_->was_given_back(change.node)) return;
  if (change.failures == 0) return run_->record_node_change(change.node, NodeState::up, "is tried again");
  run_->record_node_change(
      change.node, NodeState::quarantined,
      fmt::format("was set aside: it failed {} in a row", counted(change.failures, "task")));
}

}  // namespace weft
